#include "signatures.h"

#include "handles.h"
#include "keys.h"
#include "login.h"
#include "mechanisms.h"
#include "output.h"
#include "request.h"
#include "settings.h"

#define MAX_CONTEXT_BYTES 255

static CK_RV find_key(CK_OBJECT_HANDLE handle, CK_ATTRIBUTE_TYPE use, struct object **key)
{
    CK_RV rv = handles_find_key(handle, CKK_ML_DSA, use, key);
    if (rv == CKR_OK)
        rv = keys_fetch_public(*key);
    /* Another program may have deleted the key. */
    return rv == CKR_OBJECT_HANDLE_INVALID ? CKR_KEY_HANDLE_INVALID : rv;
}

/* Only the function that begins an operation has return values about its key. */
static CK_RV key_lost(void)
{
    return fail(CKR_FUNCTION_FAILED, "The key has become unusable since the operation began");
}

static CK_RV read_parameter(const CK_MECHANISM *mechanism, CK_FLAGS use,
                            CK_SIGN_ADDITIONAL_CONTEXT *parameter)
{
    CK_KEY_TYPE key_type;
    CK_RV rv = mechanism_check(mechanism, use, &key_type);
    *parameter = (CK_SIGN_ADDITIONAL_CONTEXT){.hedgeVariant = CKH_HEDGE_PREFERRED};
    if (rv != CKR_OK || !mechanism->ulParameterLen)
        return rv;
    if (!mechanism->pParameter || mechanism->ulParameterLen != sizeof *parameter)
        return CKR_MECHANISM_PARAM_INVALID;
    memcpy(parameter, mechanism->pParameter, sizeof *parameter);
    if (parameter->ulContextLen > MAX_CONTEXT_BYTES || (parameter->ulContextLen && !parameter->pContext))
        return CKR_MECHANISM_PARAM_INVALID;
    CK_ULONG hedge = parameter->hedgeVariant;
    bool known =
        hedge == CKH_HEDGE_PREFERRED || hedge == CKH_HEDGE_REQUIRED || hedge == CKH_DETERMINISTIC_REQUIRED;
    return known || use == CKF_VERIFY ? CKR_OK : CKR_MECHANISM_PARAM_INVALID;
}

static CK_RV begin(struct signing *signing, const CK_MECHANISM *mechanism, CK_OBJECT_HANDLE handle,
                   CK_FLAGS use)
{
    if (signing->stage != IDLE)
        return CKR_OPERATION_ACTIVE;
    CK_SIGN_ADDITIONAL_CONTEXT parameter;
    struct object *key;
    CK_RV rv = read_parameter(mechanism, use, &parameter);
    if (rv == CKR_OK)
        rv = find_key(handle, use == CKF_SIGN ? CKA_SIGN : CKA_VERIFY, &key);
    if (rv != CKR_OK)
        return rv;
    *signing = (struct signing){
        .stage = BEGUN,
        .key = handle,
        .signature_bytes = key->set->output_bytes,
        .deterministic = parameter.hedgeVariant == CKH_DETERMINISTIC_REQUIRED,
    };

    /* FIPS 204, algorithms 2 and 7: mu = H(tr || 0 || the context's length || the context || the message). */
    uint8_t tr[DIGEST_BYTES], domain[] = {0, (uint8_t)parameter.ulContextLen};
    shake_digest(object_public_key(key), key->set->public_bytes, tr);
    shake_absorb(&signing->mu, tr, sizeof tr);
    shake_absorb(&signing->mu, domain, sizeof domain);
    shake_absorb(&signing->mu, parameter.pContext, parameter.ulContextLen);
    return CKR_OK;
}

static CK_RV update(struct signing *signing, struct bytes part)
{
    if (signing->stage == IDLE)
        return CKR_OPERATION_NOT_INITIALIZED;
    if (part.length && !part.data) {
        signing->stage = IDLE;
        return CKR_ARGUMENTS_BAD;
    }
    signing->stage = IN_PARTS;
    shake_absorb(&signing->mu, part.data, part.length);
    return CKR_OK;
}

static CK_RV check_message(const struct signing *signing, const struct bytes *message)
{
    if (signing->stage == IDLE)
        return CKR_OPERATION_NOT_INITIALIZED;
    if (message && signing->stage == IN_PARTS)
        return CKR_OPERATION_ACTIVE;
    return message && message->length && !message->data ? CKR_ARGUMENTS_BAD : CKR_OK;
}

static void request_mu(struct signing *signing, const struct bytes *message)
{
    uint8_t mu[DIGEST_BYTES];
    if (message)
        shake_absorb(&signing->mu, message->data, message->length);
    shake_finish(&signing->mu, mu);
    request_bytes("mu", mu, sizeof mu);
}

CK_RV sign_begin(struct session *session, const CK_MECHANISM *mechanism, CK_OBJECT_HANDLE key)
{
    return mechanism ? begin(&session->sign, mechanism, key, CKF_SIGN) : session_cancel(session, CKF_SIGN);
}

CK_RV sign_update(struct session *session, struct bytes part)
{
    return update(&session->sign, part);
}

static CK_RV ask_to_sign(struct signing *signing, const struct bytes *message, CK_BYTE *signature)
{
    if (!logged_in())
        return CKR_USER_NOT_LOGGED_IN;
    struct object *key;
    if (handles_find_key(signing->key, CKK_ML_DSA, CKA_SIGN, &key) != CKR_OK)
        return key_lost();
    login_request_begin("sign");
    request_number("key", key->key_number);
    request_mu(signing, message);
    if (signing->deterministic)
        request_number("deterministic", 1);
    struct text reply;
    CK_RV rv = login_request_send(&reply);
    if (rv == CKR_OBJECT_HANDLE_INVALID)
        return key_lost();
    if (rv == CKR_OK && !text_bytes(text_field(reply, "sig"), signature, signing->signature_bytes))
        return request_bad_reply();
    return rv;
}

CK_RV sign_end(struct session *session, const struct bytes *message, CK_BYTE *signature, CK_ULONG *length)
{
    struct signing *signing = &session->sign;
    CK_RV rv = check_message(signing, message);
    if (rv == CKR_OK) {
        if (output_fits(signature, length, signing->signature_bytes, &rv))
            rv = ask_to_sign(signing, message, signature);
        else if (rv != CKR_ARGUMENTS_BAD)
            return rv; /* The caller has learnt the length, and will call again. */
    }
    signing->stage = IDLE;
    return rv;
}

static CK_RV check_signature(const struct signing *signing, struct bytes signature)
{
    if (signature.length && !signature.data)
        return CKR_ARGUMENTS_BAD;
    return signature.length == signing->signature_bytes ? CKR_OK : CKR_SIGNATURE_LEN_RANGE;
}

CK_RV verify_begin(struct session *session, const CK_MECHANISM *mechanism, CK_OBJECT_HANDLE key,
                   const struct bytes *signature)
{
    if (!mechanism)
        return session_cancel(session, CKF_VERIFY);
    CK_RV rv = begin(&session->verify, mechanism, key, CKF_VERIFY);
    if (rv != CKR_OK)
        return rv;
    session->has_signature = signature;
    if (!signature)
        return CKR_OK;
    rv = check_signature(&session->verify, *signature);
    if (rv == CKR_OK)
        memcpy(session->signature, signature->data, signature->length);
    else
        session->verify.stage = IDLE;
    return rv;
}

/* A call that belongs to the other kind of verification is an error, and any error ends the operation. */
static void end_other_kind(struct session *session, bool has_signature)
{
    if (has_signature != session->has_signature)
        session->verify.stage = IDLE;
}

CK_RV verify_update(struct session *session, bool has_signature, struct bytes part)
{
    end_other_kind(session, has_signature);
    return update(&session->verify, part);
}

static CK_RV ask_to_verify(struct signing *signing, const struct bytes *message, struct bytes signature)
{
    struct object *key;
    CK_RV rv = check_signature(signing, signature);
    if (rv == CKR_OK)
        rv = find_key(signing->key, CKA_VERIFY, &key);
    if (rv == CKR_KEY_HANDLE_INVALID || rv == CKR_KEY_FUNCTION_NOT_PERMITTED || rv == CKR_USER_NOT_LOGGED_IN)
        return key_lost();
    if (rv != CKR_OK)
        return rv;
    request_begin("verify");
    request_word("set", key->set->name);
    request_bytes("pk", object_public_key(key), key->set->public_bytes);
    request_bytes("sig", signature.data, signature.length);
    request_mu(signing, message);
    return request_send(NULL);
}

CK_RV verify_end(struct session *session, const struct bytes *message, const struct bytes *signature)
{
    end_other_kind(session, !signature);
    struct signing *signing = &session->verify;
    struct bytes given_first = {session->signature, signing->signature_bytes};
    CK_RV rv = check_message(signing, message);
    if (rv == CKR_OPERATION_ACTIVE && !signature) /* Unlike C_Verify, C_VerifySignature lacks this value. */
        rv = CKR_OPERATION_NOT_INITIALIZED;
    if (rv == CKR_OK)
        rv = ask_to_verify(signing, message, signature ? *signature : given_first);
    signing->stage = IDLE;
    return rv;
}

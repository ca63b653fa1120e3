#include "slot.h"

#include "keys.h"
#include "login.h"
#include "output.h"
#include "port.h"
#include "session.h"
#include "settings.h"

/* Of the token whose keys the objects stand for. They keep their handles if it comes back. */
static uint8_t serial[TOKEN_SERIAL_BYTES];

void slot_abandon(void)
{
    login_forget();
    session_close_all();
}

static bool is_another_token(const struct status *status)
{
    return memcmp(serial, status->serial, sizeof serial) != 0;
}

static CK_RV look(struct status *status)
{
    CK_RV rv = CKR_OK;
    if (!port_alive()) {
        slot_abandon();
        rv = port_open();
    }
    if (rv == CKR_OK)
        rv = status_read(status);
    if (rv == CKR_TOKEN_NOT_RECOGNIZED)
        port_close();
    if (rv == CKR_OK && is_another_token(status)) {
        slot_abandon();
        keys_forget();
        memcpy(serial, status->serial, sizeof serial);
    }
    return rv == CKR_DEVICE_REMOVED ? CKR_TOKEN_NOT_PRESENT : rv;
}

CK_RV slot_require_token(void)
{
    struct status status;
    return look(&status);
}

CK_RV slot_update_keys(void)
{
    struct status status;
    CK_RV rv = status_read(&status);
    /* A board may get another design or another flash while its port stays. */
    if (rv == CKR_TOKEN_NOT_RECOGNIZED || (rv == CKR_OK && is_another_token(&status))) {
        port_close();
        return fail(CKR_DEVICE_REMOVED, "The token was replaced: %s", settings.port);
    }
    return rv == CKR_OK ? keys_update(&status) : rv;
}

CK_RV slot_list(CK_BBOOL only_present, CK_SLOT_ID *list, CK_ULONG *count)
{
    bool listed = !only_present || slot_require_token() != CKR_TOKEN_NOT_PRESENT;
    CK_RV rv;
    if (output_fits(list, count, listed, &rv) && listed)
        *list = SLOT_ID;
    return rv;
}

CK_RV slot_info(CK_SLOT_INFO *info)
{
    if (!info)
        return CKR_ARGUMENTS_BAD;
    CK_RV found = slot_require_token();
    *info = (CK_SLOT_INFO){.flags = CKF_REMOVABLE_DEVICE | CKF_HW_SLOT};
    if (found != CKR_TOKEN_NOT_PRESENT)
        info->flags |= CKF_TOKEN_PRESENT;
    /* The description is the one place where every client shows why it has no token. */
    OUTPUT_TEXT(info->slotDescription, found == CKR_OK ? settings.port : last_cause());
    OUTPUT_TEXT(info->manufacturerID, MANUFACTURER);
    return CKR_OK;
}

static CK_FLAGS token_flags(const struct status *status)
{
    CK_FLAGS flags = CKF_RNG | CKF_LOGIN_REQUIRED;
    if (status->state == UNINITIALISED)
        return flags;
    /* Even for a token that has failed, so that no client offers to initialise one that may have keys. */
    flags |= CKF_TOKEN_INITIALIZED | CKF_USER_PIN_INITIALIZED;
    if (status->state == FAILED)
        return flags | CKF_ERROR_STATE;
    if (status->tries < TOKEN_PIN_TRIES)
        flags |= CKF_USER_PIN_COUNT_LOW;
    if (status->tries == 1)
        flags |= CKF_USER_PIN_FINAL_TRY;
    return status->state == LOCKED ? flags | CKF_USER_PIN_LOCKED : flags;
}

CK_RV slot_token_info(CK_TOKEN_INFO *info)
{
    struct status status;
    CK_RV rv = look(&status);
    if (rv != CKR_OK)
        return rv;
    if (!info)
        return CKR_ARGUMENTS_BAD;
    *info = (CK_TOKEN_INFO){
        .flags = token_flags(&status),
        .ulMaxSessionCount = CK_EFFECTIVELY_INFINITE,
        .ulSessionCount = session_count(false),
        .ulMaxRwSessionCount = CK_EFFECTIVELY_INFINITE,
        .ulRwSessionCount = session_count(true),
        .ulMaxPinLen = TOKEN_MAX_PIN_BYTES,
        .ulMinPinLen = TOKEN_MIN_PIN_BYTES,
        .ulTotalPublicMemory = CK_UNAVAILABLE_INFORMATION,
        .ulFreePublicMemory = CK_UNAVAILABLE_INFORMATION,
        .ulTotalPrivateMemory = CK_UNAVAILABLE_INFORMATION,
        .ulFreePrivateMemory = CK_UNAVAILABLE_INFORMATION,
        .firmwareVersion = status.firmware,
    };
    _Static_assert(sizeof info->label == sizeof status.label, "the label must fit");
    _Static_assert(sizeof info->serialNumber == 2 * sizeof status.serial, "the serial number must fit");
    OUTPUT_TEXT(info->label, "");
    memcpy(info->label, status.label, status.label_length);
    text_write_hex((char *)info->serialNumber, status.serial, sizeof status.serial);
    OUTPUT_TEXT(info->manufacturerID, MANUFACTURER);
    OUTPUT_TEXT(info->model, "LitePQC token");
    OUTPUT_TEXT(info->utcTime, "");
    return CKR_OK;
}

CK_RV slot_open_session(CK_FLAGS flags, CK_SESSION_HANDLE *handle)
{
    struct status status;
    CK_RV rv = look(&status); /* In the standard, a missing token outranks a bad argument. */
    if (rv != CKR_OK)
        return rv;
    if (!handle)
        return CKR_ARGUMENTS_BAD;
    if (!(flags & CKF_SERIAL_SESSION))
        return CKR_SESSION_PARALLEL_NOT_SUPPORTED;
    if (flags & CKF_ASYNC_SESSION)
        return CKR_SESSION_ASYNC_NOT_SUPPORTED;
    rv = keys_update(&status);
    return rv == CKR_OK ? session_open(flags, handle) : rv;
}

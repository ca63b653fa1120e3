#include "template.h"

#include <string.h>

#include "settings.h"

#define DATE_BYTES 8
#define MAX_VALUE_BYTES 8192

static struct bytes given(const CK_ATTRIBUTE *attribute)
{
    return (struct bytes){attribute->pValue, attribute->ulValueLen};
}

static bool digits_between(const uint8_t *digits, size_t count, int least, int most)
{
    int number = 0;
    for (size_t i = 0; i < count; i++) {
        if (digits[i] < '0' || digits[i] > '9')
            return false;
        number = 10 * number + (digits[i] - '0');
    }
    return number >= least && number <= most;
}

/* YYYYMMDD. */
static bool is_date(struct bytes value)
{
    return value.length == DATE_BYTES && digits_between(value.data, 4, 1900, 9999) &&
           digits_between(value.data + 4, 2, 1, 12) && digits_between(value.data + 6, 2, 1, 31);
}

static bool well_formed(const struct rule *rule, struct bytes value)
{
    if (value.length && !value.data)
        return false;
    switch (rule->form) {
    case FLAG:
        return value.length == sizeof(CK_BBOOL);
    case NUMBER:
        return value.length == sizeof(CK_ULONG);
    case DATE:
        return value.length == 0 || is_date(value);
    default:
        return value.length <= MAX_VALUE_BYTES;
    }
}

/* Any byte but 0 is true. */
static bool same(const struct rule *rule, struct bytes a, struct bytes b)
{
    return rule->form == FLAG ? !*a.data == !*b.data : bytes_equal(a, b);
}

/* The standard tells a module that computes no check values to ignore this attribute. */
static bool ignored(const CK_ATTRIBUTE *attribute)
{
    return attribute->type == CKA_CHECK_VALUE;
}

const CK_ATTRIBUTE *template_find(struct template template, CK_ATTRIBUTE_TYPE type)
{
    for (CK_ULONG i = 0; i < template.count; i++)
        if (template.attributes[i].type == type)
            return template.attributes + i;
    return NULL;
}

struct bytes template_value_or(struct template template, CK_ATTRIBUTE_TYPE type, const struct object *object)
{
    const CK_ATTRIBUTE *attribute = template_find(template, type);
    return attribute ? given(attribute) : object_get(object, type);
}

CK_RV template_check(struct template template)
{
    if (template.count && !template.attributes)
        return CKR_ARGUMENTS_BAD;
    for (CK_ULONG i = 0; i < template.count; i++) {
        const CK_ATTRIBUTE *attribute = &template.attributes[i];
        const struct rule *rule = rule_find(attribute->type);
        if (ignored(attribute))
            continue;
        if (!rule)
            return fail(CKR_ATTRIBUTE_TYPE_INVALID, "Attribute %#lx is not supported", attribute->type);
        if (!well_formed(rule, given(attribute)))
            return fail(CKR_ATTRIBUTE_VALUE_INVALID, "Attribute %#lx is malformed", attribute->type);
        if (!same(rule, given(attribute), given(template_find(template, attribute->type))))
            return fail(CKR_TEMPLATE_INCONSISTENT, "Attribute %#lx has two values", attribute->type);
    }
    return CKR_OK;
}

CK_RV template_number(struct template template, CK_ATTRIBUTE_TYPE type, CK_ULONG *number)
{
    const CK_ATTRIBUTE *attribute = template_find(template, type);
    if (!attribute)
        return fail(CKR_TEMPLATE_INCOMPLETE, "Attribute %#lx is missing", type);
    memcpy(number, attribute->pValue, sizeof *number);
    return CKR_OK;
}

CK_RV template_set(struct template template, CK_KEY_TYPE key_type, const struct set **set)
{
    if (key_type != CKK_ML_DSA && key_type != CKK_ML_KEM)
        return fail(CKR_ATTRIBUTE_VALUE_INVALID, "The token has only ML-DSA and ML-KEM");
    CK_ULONG parameter_set = 0;
    CK_RV rv = template_number(template, CKA_PARAMETER_SET, &parameter_set);
    if (rv != CKR_OK)
        return rv;
    *set = set_find(key_type, parameter_set);
    return *set ? CKR_OK : CKR_PARAMETER_SET_NOT_SUPPORTED;
}

CK_RV template_refuse_material(struct template template)
{
    if (template_find(template, CKA_VALUE) || template_find(template, CKA_SEED) ||
        template_find(template, CKA_PUBLIC_KEY_INFO))
        return fail(CKR_TEMPLATE_INCONSISTENT,
                    "The mechanism gives the key its value, so the template must not");
    return CKR_OK;
}

static CK_RV apply(const CK_ATTRIBUTE *attribute, struct object *object)
{
    const struct rule *rule = rule_find(attribute->type);
    if (!(rule->owners & object->kind))
        return fail(CKR_TEMPLATE_INCONSISTENT, "Attribute %#lx is not for this class", rule->type);
    if (rule->note == NOT_IN_TEMPLATES)
        return fail(CKR_ATTRIBUTE_READ_ONLY, "Attribute %#lx is set by the token", rule->type);
    if (rule->chosen & object->kind)
        return object_put(object, rule->type, attribute->pValue, attribute->ulValueLen);
    if (!same(rule, given(attribute), object_get(object, rule->type)))
        return fail(CKR_TEMPLATE_INCONSISTENT, "Attribute %#lx cannot have that value here", rule->type);
    return CKR_OK;
}

CK_RV template_make(struct template template, enum kind kind, const struct set *set, struct object **object)
{
    *object = object_new(kind, set);
    if (!*object)
        return CKR_HOST_MEMORY;
    /* A template that does not mention CKA_TOKEN asks for a key that ends with its session. */
    const CK_ATTRIBUTE *stored = template_find(template, CKA_TOKEN);
    if (kind & STORED && !(stored && *given(stored).data))
        return fail(CKR_TEMPLATE_INCONSISTENT,
                    "Key pairs are stored in the token, so they need CKA_TOKEN to be true");
    CK_RV rv = CKR_OK;
    for (CK_ULONG i = 0; rv == CKR_OK && i < template.count; i++)
        if (!ignored(&template.attributes[i]))
            rv = apply(&template.attributes[i], *object);
    return rv;
}

static bool may_change(const struct rule *rule, const struct object *object, struct bytes value)
{
    if (!(rule->changed & object->kind))
        return false;
    if (rule->note == STAYS_TRUE)
        return *value.data || !object_flag(object, rule->type);
    if (rule->note == STAYS_FALSE)
        return !*value.data || object_flag(object, rule->type);
    return true;
}

CK_RV template_check_changes(struct template template, const struct object *object)
{
    for (CK_ULONG i = 0; i < template.count; i++) {
        const CK_ATTRIBUTE *attribute = &template.attributes[i];
        const struct rule *rule = rule_find(attribute->type);
        if (ignored(attribute) && object->kind == SESSION_SECRET)
            continue;
        if (!rule || !(rule->owners & object->kind))
            return fail(CKR_TEMPLATE_INCONSISTENT, "Attribute %#lx is not for this class", attribute->type);
        if (!may_change(rule, object, given(attribute)))
            return fail(CKR_ATTRIBUTE_READ_ONLY, "Attribute %#lx cannot be changed", attribute->type);
    }
    return CKR_OK;
}

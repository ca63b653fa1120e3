/* Checking an application's template against the rules, and applying it. */
#pragma once

#include "object.h"

struct template
{
    const CK_ATTRIBUTE *attributes;
    CK_ULONG count;
};

/* Each attribute must be known, and have one well-formed value. The functions below rely on this. */
CK_RV template_check(struct template template);

/* NULL if the template lacks it. */
const CK_ATTRIBUTE *template_find(struct template template, CK_ATTRIBUTE_TYPE type);

/* The template's value or, if it has none, the object's. */
struct bytes template_value_or(struct template template, CK_ATTRIBUTE_TYPE type, const struct object *object);

/* For an attribute that the template must have. */
CK_RV template_number(struct template template, CK_ATTRIBUTE_TYPE type, CK_ULONG *number);
CK_RV template_set(struct template template, CK_KEY_TYPE key_type, const struct set **set);

/* Refuses a template with key material, where the mechanism is to supply that. */
CK_RV template_refuse_material(struct template template);

/* Makes an object that has no handle yet. The caller frees it, even after a failure. */
CK_RV template_make(struct template template, enum kind kind, const struct set *set, struct object **object);

/* Whether C_SetAttributeValue may make all these changes. */
CK_RV template_check_changes(struct template template, const struct object *object);

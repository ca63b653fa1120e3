#include <stdio.h>

#define CHECK(condition) ((condition) ? (void)0 : (void)printf("failed=%s\n", #condition))

void nist_names(void);

/* A TLS 1.3 client. The SoC has no network, so demo.py carries its bytes between the UART and a socket.
 *
 * Among the text that it prints, the firmware sends two requests. Each is a byte and then a 16-bit length:
 * SEND is followed by so many bytes, and RECEIVE is answered with a length and at most so many.
 */
#include <litepqc/platform.h>
#include <stdlib.h>
#include <sys/time.h>
#include <wolfssl/ssl.h>

#include "coprocessor.h"

enum { SEND = 1, RECEIVE = 2 };
enum { MOST_AT_ONCE = 1000 }; /* What the UART's buffer holds. */
enum { COPROCESSOR = 1 };     /* Any number will do for a wolfSSL device. */

extern const unsigned char authority[], authority_end[];

static void write_request(int kind, int length)
{
    platform_write(kind);
    platform_write(length & 0xff);
    platform_write(length >> 8);
}

static int send_bytes(WOLFSSL *ssl, char *data, int length, void *context)
{
    (void)ssl, (void)context;
    write_request(SEND, length);
    for (int i = 0; i < length; i++)
        platform_write(data[i]);
    return length;
}

static int receive_bytes(WOLFSSL *ssl, char *data, int room, void *context)
{
    (void)ssl, (void)context;
    write_request(RECEIVE, room < MOST_AT_ONCE ? room : MOST_AT_ONCE);
    int length = platform_read();
    length += 256 * platform_read();
    if (length <= 0 || length > room)
        return WOLFSSL_CBIO_ERR_CONN_CLOSE;
    for (int i = 0; i < length; i++)
        data[i] = platform_read();
    return length;
}

/* A certificate has dates, and the SoC has no calendar. demo.py gives the time, and time() comes here. */
static long long seconds_at_reset;

int gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    uint64_t elapsed = platform_microseconds();
    *now = (struct timeval){.tv_sec = seconds_at_reset + elapsed / 1000000, .tv_usec = elapsed % 1000000};
    return 0;
}

static void require(bool done, const char *step, WOLFSSL *ssl)
{
    if (!done) {
        int error = ssl ? wolfSSL_get_error(ssl, 0) : 0;
        printf("Could not %s%s%s\n", step, error ? ": " : "",
               error ? wolfSSL_ERR_reason_error_string(error) : "");
        exit(1);
    }
}

static WOLFSSL *new_client(int device)
{
    int group = WOLFSSL_X25519MLKEM768;
    WOLFSSL_CTX *settings = wolfSSL_CTX_new(wolfTLSv1_3_client_method());
    require(settings && wolfSSL_CTX_SetDevId(settings, device) == WOLFSSL_SUCCESS &&
                wolfSSL_CTX_set_groups(settings, &group, 1) == WOLFSSL_SUCCESS,
            "configure wolfSSL", NULL);
    require(wolfSSL_CTX_load_verify_buffer(settings, authority, authority_end - authority,
                                           WOLFSSL_FILETYPE_ASN1) == WOLFSSL_SUCCESS,
            "load the authority's certificate", NULL);
    wolfSSL_CTX_set_verify(settings, WOLFSSL_VERIFY_PEER, NULL);
    wolfSSL_CTX_SetIOSend(settings, send_bytes);
    wolfSSL_CTX_SetIORecv(settings, receive_bytes);

    WOLFSSL *ssl = wolfSSL_new(settings);
    require(ssl && wolfSSL_check_domain_name(ssl, "localhost") == WOLFSSL_SUCCESS, "make a connection", NULL);
    return ssl;
}

int main(void)
{
    int accelerated;
    unsigned operations = 0;
    require(scanf("%d %lld%*c", &accelerated, &seconds_at_reset) == 2, "read the settings", NULL);
    require(wolfSSL_Init() == WOLFSSL_SUCCESS &&
                wc_CryptoCb_RegisterDevice(COPROCESSOR, coprocessor_callback, &operations) == 0,
            "start wolfSSL", NULL);
    WOLFSSL *ssl = new_client(accelerated ? COPROCESSOR : INVALID_DEVID);

    uint32_t began = platform_cycles();
    require(wolfSSL_connect(ssl) == WOLFSSL_SUCCESS, "connect", ssl);
    uint32_t cycles = platform_cycles() - began;
    printf("Connected with %s, %s and %s\n", wolfSSL_get_version(ssl), wolfSSL_get_curve_name(ssl),
           wolfSSL_get_cipher(ssl));
    printf("The handshake took %lu cycles, with %u operations on the coprocessor\n", cycles, operations);

    static const char greeting[] = "Hello from the SoC\n";
    char answer[64];
    require(wolfSSL_write(ssl, greeting, sizeof greeting - 1) > 0, "send", ssl);
    int length = wolfSSL_read(ssl, answer, sizeof answer);
    require(length > 0, "receive", ssl);
    printf("The server says: %.*s", length, answer);

    wolfSSL_shutdown(ssl);
    wolfSSL_free(ssl);
    return 0;
}

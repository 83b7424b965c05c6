/* libmicrohttpd sets GnuTLS up when the program starts, whether or not it will serve HTTPS. */
int tls_needs_no_setup(void);

int tls_needs_no_setup(void)
{
	return 0;
}

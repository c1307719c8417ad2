/* weircc as the driver's compile server. */
#ifndef WEIR_SERVE_H
#define WEIR_SERVE_H

/* Detaches from the parent, and answers requests on WEIR_SERVER_DESCRIPTOR until it hangs up.
 * Code is for `architecture`, or for NULL this program's own. Returns an exit status. */
int weir_serve(const char *architecture);

#endif

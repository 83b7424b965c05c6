#include "ruby/heap/link.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* Once our recorder has gone, any user could listen under its name. */
static bool peer_is_recorder(int socket_fd, uid_t recorder)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return getsockopt(socket_fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
	       peer.uid == recorder;
}

int link_connect(const struct heap_request *request)
{
	struct sockaddr_un name = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0)
		return -1;
	memcpy(name.sun_path + 1, request->socket_name, sizeof(request->socket_name));
	if (connect(fd, (struct sockaddr *)&name, sizeof(name)) == 0 &&
	    peer_is_recorder(fd, request->recorder_uid))
		return fd;
	close(fd);
	return -1;
}

void link_tell(int socket_fd, enum heap_news_type type, int64_t value)
{
	struct heap_news news = { type, value };

	send(socket_fd, &news, sizeof(news), MSG_NOSIGNAL);
}

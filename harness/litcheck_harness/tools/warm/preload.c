/* Preloaded into a tool, this takes the place of its main: once the tool is loaded and its constructors have run, it
 * forks for each command and calls the real main in the child. python_server/protocol.py has the protocol.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRACER = -2, STARTED = 1, ENDED = 2 };
enum { FOLDER = 3, CHANNEL = 4, DESCRIPTORS = 5, OWN_VARIABLES = 4, MAX_RUNNING = 512 };

typedef int Main(int, char **, char **);
typedef int Start(Main *, int, char **, void *, void *, void *, void *);

/* A fork that runs none of the tool's handlers for one, from glibc 2.34. */
extern pid_t _Fork(void) __attribute__((weak));

/* The variables that differ between the commands of a server, as recipe.py lists them. */
static const char *const own_variables[OWN_VARIABLES] = {"LIT_CURRENT_TESTCASE=", "PWD=", "OLDPWD=", "PATH="};

static Main *tool_main;
static int connection, running_count;
static struct { pid_t pid; int channel; } running[MAX_RUNNING];

/* Each argument, and the value of each own variable, has a page that cannot be read while the tool loads. So a
 * constructor that reads one crashes, however it found it, and one that only keeps its address later finds it filled.
 *
 *     |        PWD=|value      | ... |argv[1]    |argv[2]    | ...
 */
static char *pages;
static size_t page_size, pages_size;

static char *value_page(int variable) { return pages + (2 * variable + 1) * page_size; }
static char *argument_page(int argument) { return pages + (2 * OWN_VARIABLES + argument) * page_size; }

static void tell(const char *words) {
  int saved = errno;
  if (write(TRACER, words, strlen(words)) >= 0)
    _exit(1);
  errno = saved;
}

static char **find(char **variables, const char *prefix) {
  for (; *variables; variables++)
    if (strncmp(*variables, prefix, strlen(prefix)) == 0)
      return variables;
  return NULL;
}

static char *take(char **variables, const char *prefix) {
  char **place = find(variables, prefix), *value = *place + strlen(prefix);
  for (; *place; place++)
    place[0] = place[1];
  return value;
}

/* Runs before every other constructor. */
__attribute__((constructor)) static void begin(int argc, char **argv, char **variables) {
  char *library;
  take(variables, "LD_PRELOAD=");
  connection = strtol(take(variables, "LITCHECK_SERVER="), &library, 10);
  close(strtol(library, NULL, 10));
  if (!_Fork)
    tell("!its C library is older than glibc 2.34");

  page_size = getpagesize();
  pages_size = (2 * OWN_VARIABLES + argc) * page_size;
  pages = mmap(NULL, pages_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int n = 1; n < argc; n++)
    argv[n] = argument_page(n);
  for (int n = 0; n < OWN_VARIABLES; n++) {
    char **place = find(variables, own_variables[n]);
    size_t length = strlen(own_variables[n]);
    if (place) {
      mprotect(value_page(n) - page_size, page_size, PROT_READ | PROT_WRITE);
      *place = memcpy(value_page(n) - length, own_variables[n], length);
    }
  }
  tell("begin");
}

static void report(int channel, int32_t event, int32_t number) {
  int32_t message[] = {event, number};
  send(channel, message, sizeof message, MSG_NOSIGNAL);
}

/* Makes the child into the command, and returns its argc. Until it reports that, the worker can still spawn it. */
__attribute__((noinline)) static int enter(const int *descriptors, char **argv) {
  struct { int32_t group, umask, size; } head;
  int channel = descriptors[CHANNEL], argc = 1;
  if (recv(channel, &head, sizeof head, MSG_WAITALL) != sizeof head)
    _exit(1);
  char words[head.size], *word = words;
  if (recv(channel, words, head.size, MSG_WAITALL) != head.size || fchdir(descriptors[FOLDER]) || setpgid(0, head.group))
    _exit(1);
  if (head.umask >= 0)
    umask(head.umask);
  for (int n = 0; n < OWN_VARIABLES; n++, word += strlen(word) + 1)
    strcpy(value_page(n), word);
  for (; word < words + head.size; word += strlen(word) + 1)
    strcpy(argument_page(argc++), word);
  argv[argc] = NULL;

  for (int n = 0; n < FOLDER; n++)
    dup2(descriptors[n], n);
  report(channel, STARTED, getpid());
  for (int n = 0; n < DESCRIPTORS; n++)
    close(descriptors[n]);
  for (int n = 0; n < running_count; n++)
    close(running[n].channel);
  close(connection);
  return argc;
}

static void report_ended_commands(void) {
  int status;
  for (pid_t pid; running_count && (pid = waitpid(-1, &status, WNOHANG)) > 0;)
    for (int n = 0; n < running_count; n++)
      if (running[n].pid == pid) {
        report(running[n].channel, ENDED, status);
        close(running[n].channel);
        running[n] = running[--running_count];
        break;
      }
}

/* Waits for a command. Ends the server once none can come, with _exit: the destructors are for the commands to run. */
static void receive(int *descriptors) {
  sigset_t news;
  sigemptyset(&news);
  sigaddset(&news, SIGCHLD);
  sigaddset(&news, SIGIO);
  for (;; sigwaitinfo(&news, NULL)) {
    report_ended_commands();
    if (running_count == MAX_RUNNING)
      continue;
    union { struct cmsghdr head; char space[CMSG_SPACE(DESCRIPTORS * sizeof(int))]; } control;
    struct iovec part = {&(char){0}, 1};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    ssize_t size = recvmsg(connection, &message, MSG_DONTWAIT);
    if (size == 0 && running_count == 0)
      _exit(0);
    if (size > 0) {
      if (message.msg_controllen == 0 || message.msg_flags & MSG_CTRUNC)
        _exit(1);
      memcpy(descriptors, CMSG_DATA(&control.head), DESCRIPTORS * sizeof(int));
      return;
    }
  }
}

static int serve(int argc, char **argv, char **envp) {
  int tools_errno = errno;
  sigset_t every_signal, tools_mask;
  sigfillset(&every_signal);
  sigprocmask(SIG_SETMASK, &every_signal, &tools_mask);
  mprotect(pages, pages_size, PROT_READ | PROT_WRITE);
  tell("ready");
  for (;;) {
    int descriptors[DESCRIPTORS];
    receive(descriptors);
    pid_t child = _Fork();
    if (child == 0) {
      argc = enter(descriptors, argv);
      sigprocmask(SIG_SETMASK, &tools_mask, NULL);
      errno = tools_errno;
      return tool_main(argc, argv, environ);
    }
    for (int n = 0; n < (child > 0 ? CHANNEL : DESCRIPTORS); n++)
      close(descriptors[n]);
    if (child > 0) {
      running[running_count].pid = child;
      running[running_count++].channel = descriptors[CHANNEL];
    }
  }
}

int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack) {
  Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
  tool_main = main;
  return start(serve, argc, argv, init, fini, loader_fini, stack);
}

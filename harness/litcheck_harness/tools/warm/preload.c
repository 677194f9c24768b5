/* Preloaded into a tool, this takes the place of its main: once the tool is loaded and its constructors have run, it
 * forks for each command and calls the real main in the child. python_server/protocol.py has the protocol.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FOLDER = 3, DESCRIPTORS = 4, OWN_VARIABLES = 3 };
enum { FORKS_BEFORE_HUGE_PAGES = 48, COLLAPSE = 25 /* MADV_COLLAPSE, from Linux 6.1 */ };

typedef int Main(int, char **, char **);
typedef int Start(Main *, int, char **, void *, void *, void *, void *);

struct request {
  int32_t wait_for, umask;
  uint32_t size;
};

struct command {
  struct request head;
  int descriptors[DESCRIPTORS];
  char *words;
};

/* A fork that runs none of the tool's handlers for one, from glibc 2.34. */
extern pid_t _Fork(void) __attribute__((weak));

static Main *tool_main;
static int connection, is_loading;

static const char *look_up(char **variables, const char *name) {
  size_t length = strlen(name);
  for (; variables && *variables; variables++)
    if (strncmp(*variables, name, length) == 0 && (*variables)[length] == '=')
      return *variables + length + 1;
  return NULL;
}

/* Runs before every other constructor. One that reads an argument then crashes, and the tool is spawned instead. */
__attribute__((constructor)) static void begin(int argc, char **argv, char **variables) {
  char *library;
  connection = strtol(look_up(variables, "LITCHECK_SERVER"), &library, 10);
  close(strtol(library, NULL, 10));
  for (int n = 1; n < argc; n++)
    argv[n] = (char *)1;
  is_loading = 1;
  if (write(connection, ".", 1) != 1)
    _exit(1);
}

static void answer(int32_t number, const char *words, uint32_t size) {
  struct { int32_t number; uint32_t size; } head = {number, size};
  if (write(connection, &head, sizeof head) != sizeof head || (size && write(connection, words, size) != size))
    _exit(1);
}

static void give_up(const char *reason) {
  answer(-1, reason, strlen(reason) + 1);
  _exit(0);
}

/* The variables that differ between the commands of a server, as recipe.py lists them. */
char *getenv(const char *name) {
  const char *value = look_up(environ, name);
  if (is_loading && strcmp(name, "LIT_CURRENT_TESTCASE") == 0)
    give_up("it reads the name of the test as it loads");
  if (is_loading && value && (strcmp(name, "PWD") == 0 || strcmp(name, "OLDPWD") == 0))
    give_up("it reads the name of its folder as it loads");
  return (char *)value;
}

/* Ends the server once the worker has gone, with _exit: the tool's destructors are for its commands to run. */
static void receive(struct command *command) {
  union { struct cmsghdr head; char space[CMSG_SPACE(sizeof command->descriptors)]; } control;
  struct iovec part = {&command->head, sizeof command->head};
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  if (recvmsg(connection, &message, MSG_WAITALL) != sizeof command->head)
    _exit(0);
  if (command->head.wait_for)
    return;
  if (message.msg_controllen == 0 || message.msg_flags & MSG_CTRUNC)
    _exit(1);
  memcpy(command->descriptors, CMSG_DATA(&control.head), sizeof command->descriptors);
  command->words = malloc(command->head.size);
  if (recv(connection, command->words, command->head.size, MSG_WAITALL) != command->head.size)
    _exit(1);
}

static void close_descriptors(const struct command *command) {
  for (int n = 0; n < DESCRIPTORS; n++)
    close(command->descriptors[n]);
}

static int run(const struct command *command, char **argv) {
  close(connection);
  for (int n = 0; n < FOLDER; n++)
    dup2(command->descriptors[n], n);
  if (fchdir(command->descriptors[FOLDER]) != 0)
    abort();
  close_descriptors(command);
  if (command->head.umask >= 0)
    umask(command->head.umask);

  char *word = command->words, *end = word + command->head.size;
  for (int n = 0; n < OWN_VARIABLES; n++, word += strlen(word) + 1)
    strchr(word, '=') ? putenv(word) : unsetenv(word);
  int argc = 0;
  for (; word < end; word += strlen(word) + 1)
    argv[argc++] = word;
  argv[argc] = NULL;
  program_invocation_name = argv[0];
  program_invocation_short_name = strrchr(argv[0], '/') ? strrchr(argv[0], '/') + 1 : argv[0];
  errno = 0;
  return tool_main(argc, argv, environ);
}

/* Each fork maps the tool's code anew, page by page, which is a sixth of the time of a short command. This advice
 * changes only how the kernel caches those files. It may take a moment, and it may be refused.
 */
static int ask_for_huge_pages(struct dl_phdr_info *object, size_t size, void *unused) {
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
    if (part->p_type == PT_LOAD && !(part->p_flags & PF_W))
      madvise((void *)((object->dlpi_addr + part->p_vaddr) & -(uintptr_t)getpagesize()), part->p_filesz, COLLAPSE);
  return 0;
}

static int serve(int argc, char **argv, char **envp) {
  is_loading = 0;
  answer(0, NULL, 0);
  for (long forks = 0;;) {
    struct command command;
    receive(&command);
    if (command.head.wait_for) {
      int status;
      if (waitpid(command.head.wait_for, &status, 0) < 0)
        _exit(1);
      answer(status, NULL, 0);
      continue;
    }
    pid_t child = _Fork ? _Fork() : fork();
    if (child == 0)
      return run(&command, argv);
    close_descriptors(&command);
    free(command.words);
    answer(child, NULL, 0);
    if (++forks == FORKS_BEFORE_HUGE_PAGES)
      dl_iterate_phdr(ask_for_huge_pages, NULL);
  }
}

int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack) {
  Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
  unsetenv("LITCHECK_SERVER");
  unsetenv("LD_PRELOAD");
  tool_main = main;
  return start(serve, argc, argv, init, fini, loader_fini, stack);
}

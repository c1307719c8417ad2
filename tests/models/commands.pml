/* lib/CL/queue/command.c: two threads end a command each, while a third makes a new command follow
 * both, starts it and sleeps until it has ended. It runs once, after both, and sees what they wrote;
 * and the sleeper wakes. */

#ifndef UNBLOCK_ORDER
#define UNBLOCK_ORDER SEQ_CST
#endif
#ifndef CLOSE_ORDER
#define CLOSE_ORDER SEQ_CST
#endif

#define THREADS 3
#define FOLLOWERS(earlier) (3 + earlier)
#define BLOCKERS 5
#define STATUS 6
#define VIEWS 7
#include "ordering.pml"

#define RESULT(earlier) (earlier)
/* The new command, with its edges. */
#define COMMAND 2

mtype = { EMPTY, EDGE, CLOSED };
mtype followers[2] = EMPTY;
byte blockers = 1;
bool has_ended, has_sleepers, is_asleep;

inline unblock() {
  d_step { update(BLOCKERS, UNBLOCK_ORDER); blockers--; is_ready = blockers == 0 }
  if
  :: is_ready ->
     d_step { assert(!has_ended); read(RESULT(0)); read(RESULT(1)); write(COMMAND) }
     d_step { store(STATUS, SEQ_CST); has_ended = true }
     if
     :: has_sleepers -> is_asleep = false
     :: else
     fi
  :: else
  fi
}

active [2] proctype ender() {
  mtype list;
  bool is_ready;
  d_step { write(RESULT(_pid)) }
  d_step { update(FOLLOWERS(_pid), CLOSE_ORDER); list = followers[_pid]; followers[_pid] = CLOSED }
  if
  :: list == EDGE ->
     d_step { read(COMMAND) }
     unblock()
  :: else
  fi
}

active proctype enqueuer() {
  byte earlier;
  mtype head;
  bool is_ready;
  d_step { write(COMMAND) }
  for (earlier : 0 .. 1) {
    d_step { load(FOLLOWERS(earlier), SEQ_CST); head = followers[earlier] }
    if
    :: head == EMPTY ->
       d_step { update(BLOCKERS, SEQ_CST); blockers++ }
       if
       :: d_step {
            followers[earlier] == EMPTY;
            update(FOLLOWERS(earlier), SEQ_CST);
            followers[earlier] = EDGE
          }
       :: d_step { followers[earlier] == CLOSED; load(FOLLOWERS(earlier), SEQ_CST) }
          d_step { update(BLOCKERS, SEQ_CST); blockers-- }
       fi
    :: else
    fi
  }
  unblock()
  do
  :: d_step { has_ended; load(STATUS, SEQ_CST); read(COMMAND) }
     break
  :: !has_ended ->
     has_sleepers = true
     /* The futex compares and sleeps in one step. */
     is_asleep = !has_ended
     !is_asleep
  od
}

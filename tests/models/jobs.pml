/* lib/CL/scheduler/jobs.c: a thread publishes two works in turn in one job, and waits for each,
 * while two others join, claim, close and leave. Each grain runs once, each work finishes once, and
 * no plain access races. */

#ifndef PUBLISH_ORDER
#define PUBLISH_ORDER RELEASE
#endif
#ifndef LEAVE_ORDER
#define LEAVE_ORDER SEQ_CST
#endif

#define WORKS 2
#define GRAINS 2

#define THREADS 3
#define MEMBERS 3
#define OPEN 4
#define TAKEN 5
#define NEXT 6
#define STATUS 7
#define VIEWS 8
#include "ordering.pml"

/* The job's plain fields, with those that publish() stores relaxed; and what a grain writes. */
#define FIELDS 0
#define RESULT(grain) (1 + grain)

byte members, next, work, finished;
bool open, taken;
byte runs[GRAINS];

inline close_job() {
  d_step { load(OPEN, SEQ_CST); was_open = open }
  if
  :: was_open -> d_step { update(OPEN, SEQ_CST); was_open = open; open = false }
  :: else
  fi
  if
  :: was_open -> d_step { update(MEMBERS, SEQ_CST); members--; assert(members > 0); was_open = 0 }
  :: else
  fi
}

active proctype submitter() {
  byte index;
  for (index : 1 .. WORKS) {
    d_step { !taken; update(TAKEN, SEQ_CST); taken = true }
    d_step { write(FIELDS); work = index; store(NEXT, RELAXED); next = 0 }
    d_step { store(MEMBERS, PUBLISH_ORDER); members = 1 }
    d_step { update(OPEN, SEQ_CST); open = true }
    d_step {
      finished == index;
      load(STATUS, SEQ_CST);
      assert(runs[0] == index && runs[1] == index);
      read(RESULT(0));
      read(RESULT(1))
    }
  }
}

active [2] proctype runner() {
  byte grain, done;
  bool was_open, has_stale_hint = true;
end:
  do
  :: if
     :: d_step { open; load(OPEN, SEQ_CST) }
     :: d_step { has_stale_hint && members > 0; has_stale_hint = false }
     fi
     if
     :: members == 0
     :: d_step { members > 0; update(MEMBERS, SEQ_CST); members++ }
        d_step { read(FIELDS) }
        do
        :: next == GRAINS -> break
        :: d_step { next < GRAINS; update(NEXT, SEQ_CST); grain = next; next++ }
           if
           :: grain == GRAINS - 1 -> close_job()
           :: else
           fi
           d_step { read(FIELDS); write(RESULT(grain)); runs[grain]++; grain = 0 }
        od
        close_job()
        d_step { update(MEMBERS, LEAVE_ORDER); members--; done = members == 0 }
        if
        :: done ->
           d_step { read(FIELDS); done = work }
           d_step { update(TAKEN, SEQ_CST); taken = false }
           d_step { assert(finished == done - 1); store(STATUS, SEQ_CST); finished++; done = 0 }
        :: else
        fi
     fi
  od
}

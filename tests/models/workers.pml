/* lib/CL/scheduler/worker.c: two threads each open a job and wake a worker, whose thread searches,
 * parks, and may end at any time for being idle. Every job is run, and the worker never has two
 * threads. These atomics are all sequentially consistent, so interleavings are all there is. */

#define NO_THREAD (-1)

mtype = { IDLE, SEARCHING, RUNNING };
mtype state = IDLE;
short futex = NO_THREAD;
byte jobs, threads;

inline change_state(from, to) {
  d_step { changed = state == from; state = (changed -> to : state) }
}

proctype worker() {
  short seen;
  bool changed, has_alarm;
park:
  seen = futex
  if
  :: state == SEARCHING -> goto search
  :: else
  fi
  /* The alarm may go off, once for each job that was run. */
  if
  :: has_alarm ->
     has_alarm = false
     change_state(IDLE, SEARCHING)
     if
     :: changed -> goto search
     :: else
     fi
  :: true
  fi
  /* The sleep ends by a time-out or a wake-up. */
  if
  :: d_step { futex == seen; futex = NO_THREAD; threads-- }
     goto gone
  :: futex != seen -> goto park
  fi
search:
  if
  :: state != SEARCHING -> goto park
  :: else
  fi
  if
  :: jobs > 0 -> change_state(SEARCHING, RUNNING)
  :: jobs == 0 -> goto search
  :: jobs == 0 ->
     change_state(SEARCHING, IDLE)
#ifdef NO_SECOND_LOOK
     changed = false
#endif
     if
     :: changed && jobs > 0 -> change_state(IDLE, RUNNING)
     :: else -> changed = false
     fi
  fi
  if
  :: !changed -> goto park
  :: else
  fi
  do
  :: jobs > 0 -> jobs--; has_alarm = true
  :: else -> break
  od
  state = SEARCHING
  goto search
gone:
}

active [2] proctype submitter() {
  short seen;
  bool changed;
  jobs++
  change_state(IDLE, SEARCHING)
  if
  :: changed ->
     d_step { seen = futex; futex++ }
     if
     :: seen == NO_THREAD -> atomic { threads++; assert(threads == 1); run worker() }
     :: else
     fi
  :: else
  fi
}

/* Once nothing else can move. */
active proctype judge() {
  timeout
  assert(jobs == 0)
}

/* C11's happens-before, for models that must hold where memory is weakly ordered.
 *
 * Spin tries every interleaving. Each thread and each atomic object has a view: the set of plain
 * accesses that happen before it. A release adds a thread's view to an object's, and an acquire
 * does the reverse. A plain access fails unless those that it conflicts with are in its view.
 *
 * The model defines THREADS, which are the first views, and VIEWS. Call these inside d_step. */

#define RELAXED 0
#define ACQUIRE 1
#define RELEASE 2
#define SEQ_CST 3

/* A plain object has a bit for its last write, and one for each thread's last read. */
#define WRITE_OF(object) (1 << ((object) * (THREADS + 1)))
#define READ_OF(object) (WRITE_OF(object) << (_pid + 1))
#define ALL_OF(object) (WRITE_OF((object) + 1) - WRITE_OF(object))

short view[VIEWS] = -1;
hidden byte each;

inline happen(access) {
  for (each : 0 .. VIEWS - 1) {
    view[each] = view[each] & ~access
  }
  view[_pid] = view[_pid] | access
}

inline read(object) {
  assert((view[_pid] & WRITE_OF(object)) != 0);
  happen(READ_OF(object))
}

inline write(object) {
  assert((view[_pid] & ALL_OF(object)) == ALL_OF(object));
  happen(WRITE_OF(object))
}

inline load(object, order) {
  view[_pid] = view[_pid] | (order & ACQUIRE -> view[object] : 0)
}

inline store(object, order) {
  view[object] = (order & RELEASE -> view[_pid] : 0)
}

/* A read-modify-write continues the release sequence, whatever its own order. */
inline update(object, order) {
  load(object, order);
  view[object] = view[object] | (order & RELEASE -> view[_pid] : 0)
}

// --explain speaks in the source's names, and says where a region has two versions. peel.cl,
// coalesce.cl, row_walks.cl and unroll.cl show those passes' remarks.

// The compiler's own values for the ids are called x, y and z too.
// RUN(NAMES): --kernel=names --local-size=64 --compact --explain -o /dev/null
// RUN(NAMES): --kernel=names --local-size=64 --compact --disjoint --explain -o /dev/null
kernel void names(global float *x, global const float *y, local float *z, global float *x1) {
  int l = get_local_id(0);
  // NAMES: line [[@LINE+2]]: load from y:
  // NAMES: line [[@LINE+1]]: store to z:
  z[l] = y[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  // NAMES: line [[@LINE+1]]: store to x:
  x[l] = z[63 - l];
  // NAMES: line [[@LINE+1]]: store to x1:
  x1[l] = 1;
}

// RUN(TEST): --kernel=id_test --lanes=8 --compact --explain -o /dev/null
kernel void id_test(global float *x, int n) {
  // TEST: line [[@LINE+1]]: versioned: no mask where all lanes agree on the id test
  if (get_global_id(0) < n)
    x[get_global_id(0)] = 1;
}

// RUN(STEP): --kernel=steps --lanes=8 --compact --explain -o /dev/null
kernel void steps(global float *x, global const float *rows, uint width) {
  uint g = get_global_id(0);
  // STEP: line [[@LINE+1]]: versioned: scalar arithmetic where no step falls between the lanes
  x[g] = rows[g / width];
}

// RUN(RETURNS): --kernel=returns --local-size=64 --lanes=8 --compact --explain -o /dev/null
// RETURNS: after a barrier
// RETURNS: versioned: no mask until a work-item has returned
kernel void returns(global float *x) {
  if (x[get_global_id(0)] < 0)
    return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[get_global_id(0)]++;
}

// Nothing is said of what was not done.
// RUN(PLAIN): --kernel=plain --lanes=8 --compact --explain -o /dev/null
// PLAIN-NOT: {{versioned|peeled|coalesced|unroll}}
// PLAIN: store to x: contiguous
// PLAIN-NOT: {{versioned|peeled|coalesced|unroll}}
kernel void plain(global float *x) {
  if (x[get_global_id(0)] < 0)
    x[get_global_id(0)] = 1;
}

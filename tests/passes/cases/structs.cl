// A struct argument that is handed on by value, and only read, is not copied.
// tests/kernels/private.c has twins that run.

typedef struct {
  int bias;
  float table[40];
  int count;
} settings;

float pick(settings s, int at) {
  return s.table[at] + s.bias;
}

float alter(settings s, int at) {
  s.table[at] += s.bias;
  return s.table[s.count];
}

// RUN(SHARED): --kernel=reads --stop-after=simplify
// SHARED-NOT: alloca
kernel void reads(global float *out, settings s) {
  out[get_global_id(0)] = pick(s, get_global_id(0)) + s.count;
}

// RUN(COPIED): --kernel=writes --stop-after=simplify
// COPIED: alloca
kernel void writes(global float *out, settings s) {
  out[get_global_id(0)] = alter(s, get_global_id(0));
}

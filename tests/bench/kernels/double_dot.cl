// Each group's share of a dot product: a grid-stride loop, then a tree.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void double_dot(global const double *a, global const double *b, global double *shares,
                       local double *partial, int n) {
  size_t lid = get_local_id(0);
  double sum = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
    sum += a[i] * b[i];
  partial[lid] = sum;
  for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < reach)
      partial[lid] += partial[lid + reach];
  }
  if (lid == 0)
    shares[get_group_id(0)] = partial[0];
}

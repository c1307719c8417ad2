// The phis of a barrier loop belong to each work-item. tests/barriers runs this kernel's twin.
// RUN(CHAIN): --method=replicate --emit=llvm -o -
// RUN(APART): --method=replicate -cl-opt-disable --emit=llvm -o -
// RUN(LANES): --lanes=2 --emit=llvm -o -
// RUN(KEPT): --explain -o /dev/null
// RUN(CUT): --stop-after=regions
__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void carried_sum(global int *sums, global const int *in, int trips) {
  int sum = 0;
  for (int trip = 0; trip < trips; trip++) {
    sum += in[2 * trip + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  sums[get_global_id(0)] = sum;
}

// CHAIN-DAG: [[SUM0:%sum.wi0[.0-9]*]] = phi i32 [ [[NEXT0:%sum.wi0[.0-9i]*]], %region1 ], [ 0,
// CHAIN-DAG: [[SUM1:%sum.wi1[.0-9]*]] = phi i32 [ [[NEXT1:%sum.wi1[.0-9i]*]], %region1 ], [ 0,
// CHAIN-DAG: [[NEXT0]] = add nsw i32 {{.*}}[[SUM0]]
// CHAIN-DAG: [[NEXT1]] = add nsw i32 {{.*}}[[SUM1]]

// APART-DAG: %sum.wi0 = alloca i32
// APART-DAG: %sum.wi1 = alloca i32

// LANES: [[SUM:%sum[.a-z0-9]*]] = phi <2 x i32>
// LANES: add nsw <2 x i32> {{.*}}[[SUM]]

// KEPT: region 1
// KEPT-DAG: carried sum: saved, 8 bytes per group
// KEPT-DAG: carried trip: uniform, 4 bytes per group
// KEPT: region 2, {{.*}} after a barrier: once for the group

// CUT-NOT: call {{.*}}barrier
// CUT: define {{.*}} @carried_sum.region1({{.*}}%sum.slot
// CUT-NOT: phi
// CUT: load i32, ptr
// CUT: to.region2.:
// CUT: store i32 %sum

// Takes a matrix times a vector from a residual, which stays in memory all the while.
kernel void stored_matvec(global const float *matrix, global const float *guess,
                          global float *residual, int side) {
  int equation = get_global_id(0);
  if (equation >= side)
    return;
  for (int unknown = 0; unknown < side; unknown++)
    residual[equation] -= matrix[equation * side + unknown] * guess[unknown];
}

// Black and Scholes's price of a call, in doubles.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
static double normal_below(double x) {
  return 0.5 * erfc(-x * M_SQRT1_2);
}

kernel void option_prices(global const double *spot, global const double *strike,
                          global const double *years, global double *price) {
  size_t i = get_global_id(0);
  double rate = 0.03, spread = 0.25 * sqrt(years[i]);
  double d = (log(spot[i] / strike[i]) + rate * years[i]) / spread + 0.5 * spread;
  price[i] =
      spot[i] * normal_below(d) - strike[i] * exp(-rate * years[i]) * normal_below(d - spread);
}

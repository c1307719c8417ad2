# Tests of single passes, with FileCheck.

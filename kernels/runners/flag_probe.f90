! The functions of flag_probe.cpp, for a compiler that has only Fortran.
subroutine contraction(x, y)
  real :: x(3), y
  y = x(1) * x(2) + x(3)
end

subroutine regrouping(x, y)
  real(8) :: x(1024), y
  y = sum(x)
  y = y + x(1) - x(1)
end

subroutine by_constant(x, y)
  real(8) :: x, y
  y = x / 49
end

subroutine roots(x, y)
  real :: x, y
  y = 1 / sqrt(x)
end

subroutine nan_test(x, y)
  real(8) :: x(3), y
  y = merge(x(2), x(3), x(1) /= x(1))
end

subroutine plus_zero(x, y)
  real(8) :: x, y
  y = x + 0
end

subroutine loops(x, y)
  real :: x(1024), y(1024)
  y = exp(x)
end

subroutine complex_division(x, y)
  complex(8) :: x(2), y
  y = x(1) / x(2)
end

program probe
end

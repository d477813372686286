! The standard routines in Fortran, as naive loops, or with MATMUL and its kin if INTRINSICS is
! defined. C's rows are Fortran's columns, so each matrix here is the transpose of the caller's.
! The file includes itself once for each element type.
#ifndef ELEMENT

#define NAME product_s
#define ELEMENT real(c_float)
#include "product.F90"
#define NAME product_d
#define ELEMENT real(c_double)
#include "product.F90"
#define NAME product_c
#define ELEMENT complex(c_float_complex)
#include "product.F90"
#define NAME product_z
#define ELEMENT complex(c_double_complex)
#include "product.F90"

#else

subroutine NAME(routine, column_major, rows, columns, n, left, right, c) bind(c)
  use iso_c_binding
  implicit none
  integer(c_int), value :: routine, column_major, rows, columns, n
  ELEMENT, intent(in) :: left(*), right(*)
  ELEMENT, intent(out) :: c(columns, rows)
  enum, bind(c)
    enumerator :: is_sum = 1, is_dot, is_gemv, is_gemm, is_gram
  end enum

  if (column_major /= 0) then
    call by_columns(left, right)
  else
    call by_rows(left, right, right)
  end if

contains

  subroutine by_columns(a, x)
    ELEMENT, intent(in) :: a(rows, n), x(n)
#ifdef INTRINSICS
    c(1, :) = matmul(a, x)
#else
    integer :: k
    c = 0
    do k = 1, n
      c(1, :) = c(1, :) + a(:, k)*x(k)
    end do
#endif
  end subroutine

  subroutine by_rows(a, b, x)
    ELEMENT, intent(in) :: a(n, rows), b(columns, n), x(n)
    integer :: i
#ifdef INTRINSICS
    select case (routine)
    case (is_sum)
      c(1, :) = sum(a, 1)
    case (is_dot)
      c(1, :) = [(dot_product(a(:, i), x), i=1, rows)]
    case (is_gemv)
      c(1, :) = matmul(x, a)
    case (is_gemm)
      c = matmul(b, a)
    case (is_gram)
      c = matmul(transpose(a), a)
    end select
#else
    integer :: j, k
    ELEMENT :: total
    do i = 1, rows
      do j = 1, columns
        total = 0
        select case (routine)
        case (is_sum)
          do k = 1, n
            total = total + a(k, i)
          end do
        case (is_dot, is_gemv)
          do k = 1, n
            total = total + a(k, i)*x(k)
          end do
        case (is_gemm)
          do k = 1, n
            total = total + a(k, i)*b(j, k)
          end do
        case (is_gram)
          do k = 1, n
            total = total + a(k, i)*a(k, j)
          end do
        end select
        c(j, i) = total
      end do
    end do
#endif
  end subroutine
end subroutine

#undef NAME
#undef ELEMENT
#endif

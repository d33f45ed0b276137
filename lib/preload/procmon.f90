! Named blocks, and the memory that is left: see procmon(3).
!
! The module has interfaces only. Compile it for the .mod file of your compiler; no object file of
! it needs to be linked.
module procmon
    implicit none

    interface
        ! Blanks at the end of a name do not count.
        subroutine procmon_start(name)
            character(len=*), intent(in) :: name
        end subroutine

        subroutine procmon_stop(name)
            character(len=*), intent(in) :: name
        end subroutine

        function procmon_available_mib() bind(c, name="procmon_available_mib")
            use, intrinsic :: iso_c_binding, only: c_double
            real(c_double) :: procmon_available_mib
        end function
    end interface
end module

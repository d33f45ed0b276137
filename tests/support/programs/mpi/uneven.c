/* uneven SECONDS [deadlock]: rank 0 has three times the work of the others. Each rank writes the
 * share of its time that it has spent in MPI, by MPI_Wtime, to the file mpi.RANK. With a second
 * argument, each then waits for a message that never comes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank;
    char name[32];

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double start = MPI_Wtime(), in_mpi = 0, latest = 0;

    while (argc > 1 && latest < strtod(argv[1], NULL)) {
        for (volatile int i = 0; i < (rank ? 1000000 : 3000000); i++)
            continue;
        double now = MPI_Wtime() - start;

        MPI_Allreduce(&now, &latest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        in_mpi += MPI_Wtime() - start - now;
    }
    if (argc > 2)
        MPI_Recv(&latest, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    snprintf(name, sizeof name, "mpi.%d", rank);
    FILE *file = fopen(name, "w");

    if (file) {
        fprintf(file, "%.1f\n", 100 * in_mpi / (MPI_Wtime() - start));
        fclose(file);
    }
    return MPI_Finalize();
}

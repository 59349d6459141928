// Floating point on structures: bodies that attract each other.
#include <math.h>
#include <stdio.h>

enum { BODIES = 16, STEPS = 400000 };

typedef struct {
    double x, y, z;
} Vector;

static struct {
    Vector position, velocity;
    double mass;
} bodies[BODIES];

static Vector add_scaled(Vector a, Vector b, double factor) {
    return (Vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static void advance(double time) {
    for (int i = 0; i < BODIES; i++) {
        for (int j = i + 1; j < BODIES; j++) {
            Vector gap = add_scaled(bodies[j].position, bodies[i].position, -1);
            double square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + 0.01;
            double pull = time / (square * sqrt(square));
            bodies[i].velocity = add_scaled(bodies[i].velocity, gap, pull * bodies[j].mass);
            bodies[j].velocity = add_scaled(bodies[j].velocity, gap, -pull * bodies[i].mass);
        }
    }
    for (int i = 0; i < BODIES; i++)
        bodies[i].position = add_scaled(bodies[i].position, bodies[i].velocity, time);
}

int main(void) {
    for (int i = 0; i < BODIES; i++) {
        bodies[i].position = (Vector){i % 4, i / 4, i % 3};
        bodies[i].mass = 1 + i % 5;
    }
    for (int step = 0; step < STEPS; step++)
        advance(1e-5);
    printf("%.6f %.6f\n", bodies[0].position.x, bodies[BODIES - 1].velocity.z);
    return 0;
}

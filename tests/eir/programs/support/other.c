int counter = 5;

static __attribute__((noinline)) int step(void)
{
    return counter += 10;
}

int other_step(void)
{
    return step();
}

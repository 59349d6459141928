/* A model answer for test_stats.py: print the median of the numbers on standard input. */
#include <stdio.h>

void sort(int *numbers, int count)
{
    for (int i = 1; i < count; i++) {
        int moving = numbers[i], at = i;
        for (; at > 0 && numbers[at - 1] > moving; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = moving;
    }
}

double median(int *numbers, int count)
{
    sort(numbers, count);
    return ((double)numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

int main(void)
{
    int numbers[100], count = 0;
    while (count < 100 && scanf("%d", &numbers[count]) == 1)
        count++;
    if (count == 0)
        return 1;
    printf("%g\n", median(numbers, count));
}

package dev.headgate.internal.window;

import java.math.BigInteger;

/** Integer arithmetic on non-negative values that cannot overflow. */
public final class Arithmetic {
    private Arithmetic() {}

    /** Returns {@code (a * b + plus) / divisor}, rounded down, or the largest {@code long} if that is less. */
    public static long scale(long a, long b, long plus, long divisor) {
        long product = a * b;
        if (Math.multiplyHigh(a, b) == 0 && product >= 0 && product + plus >= 0) {
            return (product + plus) / divisor;
        }
        return BigInteger.valueOf(a)
                .multiply(BigInteger.valueOf(b))
                .add(BigInteger.valueOf(plus))
                .divide(BigInteger.valueOf(divisor))
                .min(BigInteger.valueOf(Long.MAX_VALUE))
                .longValue();
    }
}

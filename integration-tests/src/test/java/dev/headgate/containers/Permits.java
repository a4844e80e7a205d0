package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.testbed.Poll;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

final class Permits {
    private Permits() {}

    /**
     * Asserts that a permit comes back, and only one. It may come back a moment after its response was read.
     *
     * @param holder a request that waits at the gate if it is admitted
     */
    static void assertExactlyOne(Call holder, Call probe, String gate) {
        assertExactlyOne(holder, probe, () -> Rig.count(gate), () -> Rig.open(gate));
    }

    static void assertExactlyOne(Call holder, Call probe, IntSupplier arrivals, Runnable openGate) {
        int before = arrivals.getAsInt();
        AtomicReference<Call.Open> attempt = new AtomicReference<>(holder.open());
        Poll.until("the permit is taken again", () -> {
            if (attempt.get().isAnswered()) {
                assertThat(attempt.getAndSet(holder.open()).answer().status()).isEqualTo(429);
            }
            return arrivals.getAsInt() > before;
        });
        assertThat(probe.status()).isEqualTo(429);
        openGate.run();
        assertThat(attempt.get().answer().status()).isEqualTo(200);
    }
}

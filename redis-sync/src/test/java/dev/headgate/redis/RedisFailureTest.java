package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedisFailureTest {
    @Test
    void aBrokenClientIsNotTakenForARedisThatIsDownAndIsTriedAgain() throws ReflectiveOperationException {
        var attempts = new AtomicInteger();
        Supplier<Object> broken = () -> {
            throw new NoClassDefFoundError("attempt " + attempts.incrementAndGet());
        };
        // By reflection, since the jar has Redisson's types under other names.
        Method toMaster = Stream.of(Connection.class.getDeclaredMethods())
                .filter(method -> method.getName().equals("toMaster"))
                .findFirst()
                .orElseThrow();
        try (var connection = (Connection) toMaster.invoke(null, null, broken, "key")) {
            assertThat(connection.connect()).isFalse();
            assertThat(connection.connect()).isFalse();

            assertThatThrownBy(() -> connection.evalNow(null, "key", List.of()))
                    .hasMessageContainingAll("client has failed", "attempt 2");
        }
    }
}

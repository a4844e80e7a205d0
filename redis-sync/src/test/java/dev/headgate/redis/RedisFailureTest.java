package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisFailureTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Unable to write command into connection! Check CPU usage of the JVM. | Unable to write command into connection
            Unable to acquire connection! Increase connection pool size.         | Unable to acquire connection
            Node hasn't been discovered yet. Increase 'retryAttempts' setting.   | Node hasn't been discovered yet
            Connection refused: redis.example/10.0.0.7:6379                      | Connection refused: redis.example/10.0.0.7:6379
            """, quoteCharacter = '"')
    void operatorsAreSparedRedissonsAdvice(String thrown, String told) {
        assertThat(RedisFailure.of(new IllegalStateException(thrown)).words())
                .isEqualTo("Redis cannot be reached: " + told);
    }

    @Test
    void aFailureWithoutWordsIsNotNamedByItsClass() {
        assertThat(RedisFailure.of(new ClosedChannelException()).words())
                .isEqualTo("Redis cannot be reached: closed channel");
    }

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

package dev.headgate.internal.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskShelfTest {
    @TempDir
    Path directory;

    private static byte[] value(int number) {
        return ByteBuffer.allocate(200).putInt(number).array();
    }

    @Test
    void writesGoOnWhileTheFileIsCompactedAndNoneIsLost() throws IOException {
        Path file = directory.resolve("usage.dat");
        var shelf = new DiskShelf(file, 10_000);
        Map<String, Integer> expected = new HashMap<>();
        var writer = CompletableFuture.runAsync(() -> {
            var random = new Random(16);
            for (int i = 0; i < 60_000; i++) {
                String key = "key" + random.nextInt(2_000);
                expected.put(key, i);
                try {
                    assertThat(shelf.put(key, value(i))).isTrue();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        });
        while (!writer.isDone()) {
            shelf.tidy(value -> false);
            LockSupport.parkNanos(1_000_000);
        }
        writer.join();
        shelf.tidy(value -> false);
        shelf.sync();
        shelf.close();

        assertThat(Files.size(file)).isLessThan(60_000 * 200 / 2);
        var again = new DiskShelf(file, 10_000);
        for (var entry : expected.entrySet()) {
            assertThat(again.get(entry.getKey())).isEqualTo(value(entry.getValue()));
        }
        again.close();
    }

    @Test
    void aListOfKeysHasEachOnceThoughTheyAreRewrittenAndDroppedMeanwhile() throws IOException {
        var shelf = new DiskShelf(directory.resolve("usage.dat"), 10_000);
        for (int i = 0; i < 9_000; i++) {
            shelf.put("key" + i % 3_000, value(i % 2));
        }
        try (Stream<String> keys = shelf.keys()) {
            Iterator<String> rest = keys.iterator();
            assertThat(rest.next()).isEqualTo("key0");
            shelf.put("key0", value(1));
            shelf.tidy(value -> value[3] == 0);

            assertThat(shelf.get("key2")).isNull();
            assertThat(rest)
                    .toIterable()
                    .containsExactlyElementsOf(
                            IntStream.range(1, 3_000).mapToObj(i -> "key" + i).toList());
        }
        shelf.close();
    }
}

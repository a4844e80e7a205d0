package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.testbed.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocaleIT {
    @Test
    void rulesArePrintedInUtf8WithoutALocale(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("headgate.yaml"), "rules: [{paths: /café, limit: 1, per: 1m}]");

        assertThat(Child.run(Jar.command("validate", file.toString()))).contains("/café");
    }
}

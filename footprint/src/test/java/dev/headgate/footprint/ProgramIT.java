package dev.headgate.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.Scratch;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs the jars in a JVM that has nothing else, not even Micrometer. */
class ProgramIT {
    private static final String JARS = Brought.without("servlet|spring|admin|jaxrs").stream()
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));

    @AutoClose
    private final Resources resources = new Resources();

    @Test
    void theJarsAloneWorkOnTheClassPath() {
        assertWorks("-cp", "target/test-classes" + File.pathSeparator + JARS);
    }

    @Test
    void andOnTheModulePathWithOnlyTheModulesThatTheyRequire() {
        String modules = "dev.headgate,dev.headgate.redis";
        assertWorks("-p", JARS, "--add-modules", modules, "--limit-modules", modules, "-cp", "target/test-classes");
    }

    private void assertWorks(String... options) {
        Scratch scratch = resources.add(new Scratch());
        int port = resources.add(RedisServer.start()).port();
        Path file = scratch.write("redisson.yaml", "singleServerConfig: { address: 'redis://localhost:" + port + "' }");
        List<String> command = new ArrayList<>(List.of(options));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", Program.class.getName(), file.toString(), "alone"));

        Child program = resources.add(new Child(command, scratch.file("log")));
        Poll.until("the program ends by itself", () -> !program.isAlive());

        assertThat(program.output())
                .contains("maxKeys: must be", "true true true false CONNECTED, new properties: []")
                .doesNotContain("SEVERE", "WARNING: Cannot", "Exception", "SLF4J", "HV0");
    }
}

package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UntrustedProxyTest {
    private static final String BY_ADDRESS = "{name: site, paths: [/*], limit: 2, per: 1m, by: [ip]}";
    private static final String XFF = "X-Forwarded-For";

    @TempDir
    Path history;

    @ParameterizedTest
    @ValueSource(strings = {"10.1.2.3", "172.20.0.2", "127.0.0.1", "100.64.3.4", "fd00::5", "::1"})
    void itsHeaderIsNotBelievedAndTheLineToAddIsToldOnce(String proxy) {
        String line = "trustedProxies: [\"" + proxy + "\"]";
        try (var trial = new Trial(history, BY_ADDRESS)) {
            assertThat(threeClientsThrough(proxy, trial)).containsExactly(200, 200, 429);
            assertThat(trial.headgate.health().problems())
                    .singleElement()
                    .asString()
                    .contains(XFF)
                    .endsWith(line);
            assertThat(trial.headgate.operations().overview().nodes().get(0).problems())
                    .isEqualTo(trial.headgate.health().problems());
        }
        try (var mended =
                new Trial(history, "", builder -> builder.configText(line + "\nrules: [" + BY_ADDRESS + "]"))) {
            assertThat(threeClientsThrough(proxy, mended)).containsOnly(200);
            assertThat(mended.headgate.health().problems()).isEmpty();
        }
    }

    @Test
    void soIsOneThatTheListLacksAndThatComesLateWithAnotherHeader() {
        try (var trial = new Trial(history, BY_ADDRESS, builder -> builder.trustedProxies("10.0.0.0/8"))) {
            IntStream.range(0, 2_000).forEach(i -> trial.get("/"));
            trial.peer = "192.168.0.9";
            IntStream.range(0, 5_000).forEach(i -> trial.get("/", "X-Real-IP", "203.0.113.7"));

            assertThat(trial.headgate.health().problems())
                    .singleElement()
                    .asString()
                    .endsWith("[\"192.168.0.9\"] and forwardedHeader: X-Real-IP");
        }
    }

    @Test
    void aStrangersHeaderAndOneThatTheContainerHasReadAreNoProblem() {
        try (var trial = new Trial(history, BY_ADDRESS)) {
            threeClientsThrough("198.51.100.4", trial);
            trial.peer = "10.1.2.3";
            trial.get("/");
            trial.get("/", XFF, "10.1.2.3, 10.0.0.1");

            assertThat(trial.headgate.health().problems()).isEmpty();
        }
    }

    private static List<Integer> threeClientsThrough(String proxy, Trial trial) {
        trial.peer = proxy;
        return IntStream.range(1, 4)
                .mapToObj(client -> trial.get("/", XFF, "203.0.113." + client).status())
                .toList();
    }
}

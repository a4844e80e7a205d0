package dev.headgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Decision;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(Browser.LOCK)
class CapacityChartTest {
    private final FakeClock clock = new FakeClock();
    private long freeAt;

    @Test
    void anAdaptiveRuleShowsTheLimitThatItHasFound(@TempDir Path history) {
        String yaml = "history: " + history + "\nrules: [{name: database, algorithm: adaptive}]";
        Browser browser = Browser.shared();
        try (Site site = new Site(yaml, clock, (context, headgate) -> {})) {
            offer(site, 60, 10);
            offer(site, 300, 10);

            browser.open(site, "#token=" + Site.EDITOR);

            browser.awaitText("adaptive", "in flight", "limited to");
            assertThat(browser.text()).containsPattern("limited to [12]?\\d\\b").doesNotContain("2,000,000,000");
            assertThat(browser.count("rect.warn")).isPositive();
            assertThat(browser.errors()).isEmpty();
            browser.screenshot("capacity");
        } finally {
            browser.leave();
        }
    }

    /** The service ends a call every 10 ms at most, and takes at least 100 ms for each. */
    private void offer(Site site, int perSecond, int seconds) {
        for (int i = 0; i < perSecond * seconds; i++) {
            clock.advance(Duration.ofSeconds(1).dividedBy(perSecond));
            Decision call = site.headgate.tryAcquire("database");
            if (call.allowed()) {
                freeAt = Math.max(freeAt + 10_000_000, clock.nanos() + 100_000_000);
                clock.schedule(freeAt - clock.nanos(), call::close);
            }
        }
    }
}

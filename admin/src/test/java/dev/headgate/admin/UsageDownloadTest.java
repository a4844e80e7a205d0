package dev.headgate.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.fleet.PeriodUsage;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsageDownloadTest {
    private static final class FailingHalfWay extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            var usage = IntStream.range(0, 10_000).mapToObj(i -> {
                if (i == 5000) {
                    throw new IllegalStateException("thrown on purpose");
                }
                return new PeriodUsage("key" + i, Instant.EPOCH, Instant.EPOCH, i);
            });
            new UsageDownload(usage, true).send(response);
        }
    }

    @Test
    void halfAnExportDoesNotLookWholeAndABadQueryIsNamed() {
        try (var site = new Site("rules: []", context -> context.addServlet(new FailingHalfWay(), "/half"))) {
            assertThatThrownBy(() -> Site.send(site.request("/half"))).hasCauseInstanceOf(IOException.class);

            assertThat(Site.send(site.api(Site.VIEWER, "usage?rule=a&period=last"))
                            .body())
                    .contains("period must be current or previous");
            assertThat(Site.send(site.request("/headgate/api/usage?rule=a")).statusCode())
                    .isEqualTo(401);
        }
    }
}

package dev.headgate.admin;

import dev.headgate.health.Health;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.StandardFleet.Region;
import java.util.List;

/** A node in each region of the standard fleet. */
final class Sites implements AutoCloseable {
    private final Resources resources = new Resources();
    private final String rules;
    final StandardFleet redis;
    final List<Site> all;

    Sites(String rules) {
        this.rules = rules;
        redis = resources.add(StandardFleet.start());
        all = resources.setUp(() -> redis.regions().parallelStream()
                .map(region -> resources.add(start(region)))
                .toList());
        Poll.until(
                "all nodes share limits",
                () -> all.stream()
                        .map(site -> site.headgate.health())
                        .allMatch(health -> health.state() == Health.State.CONNECTED && health.nodes() == all.size()));
    }

    /** The breaker is slow to open, so that a busy machine does not start a cool-down. */
    Site start(Region region) {
        return new Site("""
                region: %s
                dimensions: {user: "header:X-User"}
                redis: {master: "%s", replica: "%s", namespace: test, expectedNodes: 5, slowCall: 2s, reportInterval: 2s, coolDown: 5s}
                %s""".formatted(
                        region.name(), region.masterUri(), region.replica().uri(), rules));
    }

    Site near() {
        return all.get(0);
    }

    Site far() {
        return all.getLast();
    }

    void awaitVersion(long version) {
        Poll.until(
                "all nodes follow version " + version,
                () -> all.stream().allMatch(site -> site.headgate.operations().version() == version));
    }

    @Override
    public void close() {
        // Side by side, since each takes some round trips to leave.
        all.parallelStream().forEach(Site::close);
        resources.close();
    }
}

package dev.headgate.internal.live;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.http.Extensions;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.rule.LayeredRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileWatcherTest {
    @TempDir
    Path directory;

    private Path file;
    private LayeredRules book;
    private FileWatcher watcher;

    /** As Kubernetes mounts a ConfigMap: a link to a file under a link to a directory. */
    @BeforeEach
    void watch() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("first")).resolve("headgate.yaml"), limitOf(10));
        Files.createSymbolicLink(directory.resolve("data"), Path.of("first"));
        file = Files.createSymbolicLink(directory.resolve("headgate.yaml"), Path.of("data", "headgate.yaml"));
        ConfigFile config = ConfigFile.read(file);
        book = new LayeredRules(RequestLimiter.ruleCheck(config.settings(), new Extensions()));
        book.replace(LayeredRules.Layer.FILE, config.rules());
        watcher = new FileWatcher(config, config.source(), rules -> book.replace(LayeredRules.Layer.FILE, rules));
    }

    @Test
    void anEditIsSeenThatKeepsSizeAndTime() throws IOException {
        var modified = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.writeString(file, limitOf(20)), modified);
        assertThat(limitAfterTwoLooks()).isEqualTo(20);
    }

    @Test
    void aRenameOverTheFileIsSeen() throws IOException {
        Files.move(Files.writeString(directory.resolve("new"), limitOf(30)), file, ATOMIC_MOVE);
        assertThat(limitAfterTwoLooks()).isEqualTo(30);
    }

    @Test
    void aSwappedLinkAboveTheFileIsSeen() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("second")).resolve("headgate.yaml"), limitOf(40));
        Files.move(
                Files.createSymbolicLink(directory.resolve("next"), Path.of("second")),
                directory.resolve("data"),
                ATOMIC_MOVE);
        assertThat(limitAfterTwoLooks()).isEqualTo(40);
    }

    @Test
    void aHalfWrittenFileIsNotTaken() throws IOException {
        Files.writeString(file, limitOf(5));
        assertThat(watcher.look()).isFalse();
        Files.writeString(file, limitOf(500));
        assertThat(watcher.look()).isFalse();
        assertThat(limitAfterTwoLooks()).isEqualTo(500);
    }

    @Test
    void aDeletedFileLeavesTheRulesUntilItIsBack() throws IOException {
        Files.delete(file);
        assertThat(limitAfterTwoLooks()).isEqualTo(10);
        assertThat(watcher.problem()).contains("no such file");
        Files.writeString(file, limitOf(50));
        assertThat(limitAfterTwoLooks()).isEqualTo(50);
        assertThat(watcher.problem()).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''                                                                  | write 'rules: []'",
                "'# Our limits'                                                      | write 'rules: []'",
                "'rules:'                                                            | write 'rules: []'",
                "'rules: [{name: api, limit: ten, per: 1m}]'                         | headgate.yaml line 1",
                "'rules: [{name: api, paths: [/a], limit: 1, per: 1m, by: tenant}]'  | tenant",
                "'rules: [{name: api, paths: [/a], limit: 1, per: 1m, fallback: x}]' | fallback"
            })
    void aBrokenFileLeavesTheLastGoodRulesAndSaysWhy(String text, String cause) throws IOException {
        Files.writeString(file, text);
        assertThat(limitAfterTwoLooks()).isEqualTo(10);
        assertThat(watcher.problem()).contains(cause, "last good rules");
    }

    @Test
    void allRulesCanBeRemovedOnPurpose() throws IOException {
        Files.writeString(file, "rules: []");
        watcher.look();
        assertThat(watcher.look()).isTrue();
        assertThat(book.current().all()).isEmpty();
    }

    @Test
    void aChangedSettingIsSaidToNeedARestart() throws IOException {
        Files.writeString(file, "region: eu\n" + limitOf(60));
        assertThat(limitAfterTwoLooks()).isEqualTo(60);
        assertThat(watcher.problem()).contains("need a restart");
    }

    private long limitAfterTwoLooks() {
        watcher.look();
        watcher.look();
        return book.current().named("api").limit();
    }

    private static String limitOf(int limit) {
        return "rules:\n  - name: api\n    paths: [/api/*]\n    per: 1m\n    limit: " + limit;
    }
}

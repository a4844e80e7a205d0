package dev.headgate.internal.live;

import dev.headgate.config.Settings;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.config.ConfigSource;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.rule.ConfigException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows edits of headgate.yaml. It compares the text itself, since no event or time stamp covers every way to replace
 * a file: in place, by rename, by swapping a link above it, or on a network mount.
 */
final class FileWatcher {
    private static final System.Logger LOG = System.getLogger(FileWatcher.class.getName());

    /** The file's text, or why there is none. */
    private record Content(String text, boolean failed) {}

    private final ConfigSource source;
    private final Settings settings;
    private final Consumer<List<RuleSpec>> apply;
    private boolean hasRules;
    private Content seen;
    private @Nullable Content handled;
    private boolean refused;
    private volatile @Nullable String problem;

    FileWatcher(ConfigFile file, ConfigSource source, Consumer<List<RuleSpec>> apply) {
        this.source = source;
        this.settings = file.settings();
        this.apply = apply;
        this.hasRules = !file.rules().isEmpty();
        this.seen = new Content(source.firstText, false);
        this.handled = seen;
    }

    /** Why the file is not wholly in force, if so. */
    @Nullable
    String problem() {
        return problem;
    }

    /** Reads the file, and returns whether its rules were replaced. Text must stand for two looks: a writer may be at work. */
    boolean look() {
        Content before = seen;
        seen = read();
        if (!seen.equals(before) || seen.equals(handled)) {
            return false;
        }
        handled = seen;
        try {
            load(seen);
            refused = false;
            return true;
        } catch (ConfigException e) {
            refused = true;
            complain(e.getMessage() + ". The last good rules stay in force.");
            return false;
        }
    }

    /** Has the next look try refused text again, since the rules over it have changed. */
    void retry() {
        if (refused) {
            handled = null;
        }
    }

    private Content read() {
        try {
            return new Content(source.read(), false);
        } catch (ConfigException e) {
            return new Content(String.valueOf(e.getMessage()), true);
        }
    }

    private void load(Content reading) {
        if (reading.failed()) {
            throw new ConfigException(reading.text());
        }
        ConfigFile file = ConfigFile.parse(reading.text(), source);
        if (hasRules) {
            RuleText.requireWhole(file, reading.text(), source.name);
        }
        apply.accept(file.rules());
        hasRules = !file.rules().isEmpty();
        problem = null;
        LOG.log(Level.INFO, "The edited rules of {0} are in force", source.name);
        if (!file.settings().equals(settings)) {
            complain(source.name + ": its rules are in force, but its changed settings need a restart.");
        }
    }

    private void complain(String message) {
        problem = message;
        LOG.log(Level.WARNING, message);
    }
}

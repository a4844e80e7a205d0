package dev.headgate.internal.config;

import dev.headgate.internal.syntax.Causes;
import dev.headgate.rule.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Where a headgate.yaml came from, so that it can be read again. Not a record: its text may hold a password. */
public final class ConfigSource {
    /** Opens a file, each time from its start. */
    interface Opener {
        InputStream open() throws IOException;
    }

    /** What stands for the file in messages. */
    public final String name;

    /** Null for a resource of the application. */
    public final @Nullable Path file;

    public final String firstText;
    final boolean skipRedis;
    private final Opener opener;

    ConfigSource(Opener opener, String name, @Nullable Path file, boolean skipRedis) {
        this.skipRedis = skipRedis;
        this.opener = opener;
        this.name = name;
        this.file = file;
        this.firstText = read();
    }

    public String read() {
        var text = new StringWriter();
        try (InputStream stream = opener.open()) {
            byte[] bytes = stream.readNBytes(ConfigFile.LARGEST_BYTES + 1);
            ConfigFile.requireSmall(bytes.length, name);
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
        } catch (NoSuchFileException e) {
            throw new ConfigException(
                    name + ": there is no such file at " + Path.of(name).toAbsolutePath(), e);
        } catch (CharacterCodingException e) {
            throw new ConfigException(name + ": is not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new ConfigException(name + ": cannot be read: " + Causes.of(e), e);
        }
        return text.toString();
    }
}

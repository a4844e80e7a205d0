package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.rule.ConfigException;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.redisson.Redisson;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.config.Config;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads {@code redis.redissonConfig}. */
final class RedissonFile {
    private static final String PACKAGE = Redisson.class.getPackageName();
    private static final Pattern TAGGED_PACKAGE = Pattern.compile("(?<=![<!])org\\.redisson(?=\\.)");
    private static final Pattern CODEC = Pattern.compile("(?m)^codec:.*(\\R([ \\t#].*)?)*+");

    private RedissonFile() {}

    static boolean isBundled() {
        return !PACKAGE.equals("org.redisson");
    }

    /** The parser's own messages quote the file, passwords included, so only the line is passed on. */
    static Config read(String file) {
        String place = "redis.redissonConfig: " + file;
        try (var in = new FileInputStream(file)) {
            Config config = Config.fromYAML(adapt(new String(in.readAllBytes(), UTF_8)));
            return Objects.requireNonNull(config).setCodec(ByteArrayCodec.INSTANCE);
        } catch (IOException e) {
            throw new ConfigException(place + " cannot be read: " + e.getMessage());
        } catch (RuntimeException | NoClassDefFoundError e) {
            String line = e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? ":" + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new ConfigException(place + line + " is not a Redisson configuration: check its syntax and fields."
                    + " A class of your own in it needs Redisson among the application's dependencies");
        }
    }

    /** The link has its own codec, so the file's is blanked, line for line: its library may be missing. */
    private static String adapt(String yaml) {
        String withoutCodec =
                CODEC.matcher(yaml).replaceAll(codec -> codec.group().replaceAll(".+", ""));
        return TAGGED_PACKAGE.matcher(withoutCodec).replaceAll(PACKAGE);
    }
}

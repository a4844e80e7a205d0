package dev.headgate.redis;

import static dev.headgate.redis.OperationScript.text;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What {@code checkup.lua} has found wrong with the master.
 *
 * @param evictionPolicy empty if Redis never evicts, or will not say
 */
record Findings(List<String> deniedCommands, List<String> deniedChannels, String evictionPolicy) {
    static final Findings NONE = new Findings(List.of(), List.of(), "");

    static Findings of(List<Object> reply) {
        return new Findings(texts(reply.get(0)), texts(reply.get(1)), text(reply.get(2)));
    }

    private static List<String> texts(Object list) {
        return ((List<?>) list).stream().map(OperationScript::text).toList();
    }

    /** An error undoes nothing, so a script that might meet one half way must not start. */
    boolean forbids(Script script) {
        return deniedCommands.stream().anyMatch(command -> script.source().contains("call('" + command + "'"));
    }

    /** The missing rights, as ACL rules to add. */
    @Nullable
    String problem(KeyNames names) {
        String commands = deniedCommands.stream()
                .map(command -> " +" + command.toLowerCase(Locale.ROOT))
                .collect(joining());
        String channels = deniedChannels.isEmpty() ? "" : " &" + names.pattern() + " +publish +subscribe";
        if (commands.isEmpty() && channels.isEmpty()) {
            return null;
        }
        String lack = commands.isEmpty()
                ? "may not use Headgate's channels, so requests within their limits can wait and be refused"
                : "may not run " + String.join(", ", deniedCommands);
        return "The Redis user " + lack + "; mend it with ACL SETUSER <user>" + commands + channels;
    }
}

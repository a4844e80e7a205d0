package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.live.Governance;
import dev.headgate.server.text.Columns;
import dev.headgate.server.text.RuleSummary;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "blocks",
        header = "Lists, adds and lifts a running fleet's blocks of address ranges and keys.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {BlocksCommand.ListBlocks.class, BlocksCommand.AddBlock.class, BlocksCommand.LiftBlock.class})
@SuppressWarnings("NullAway.Init")
final class BlocksCommand {
    private BlocksCommand() {}

    @Command(name = "list", header = "Lists the blocks in force, newest first.")
    static final class ListBlocks extends Subcommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "TEXT",
                description = "Only blocks that contain this, and if it is an address, the ranges that hold it.")
        String find = "";

        @Mixin
        AdminClient admin;

        @Override
        void run() throws InterruptedException {
            JsonNode blocks = admin.get(
                            "blocks?limit=" + Governance.MOST_BLOCKS + "&find=" + URLEncoder.encode(find, UTF_8))
                    .path("blocks");
            if (blocks.isEmpty()) {
                out().println(find.isEmpty() ? "Nothing is blocked." : "No block matches.");
                return;
            }
            Columns table = new Columns("range or key", "rule", "until", "by", "reason");
            for (JsonNode block : blocks) {
                // As it is, so that it can be given to lift.
                String text = block.path(block.has("range") ? "range" : "key").asText();
                table.row(
                        text.isEmpty() ? RuleSummary.key(text) : text,
                        block.path("rule").asText("-"),
                        block.path("until").asText().replaceFirst("\\.\\d+", ""),
                        block.path("author").asText(),
                        block.path("reason").asText().replaceAll("\\p{Cc}+", " "));
            }
            table.print(out(), "");
        }
    }

    @Command(
            name = "add",
            header = "Blocks address ranges, or a key of a rule, for a time.",
            description = "It replaces an earlier block of the same. The audit log records it.%n")
    static final class AddBlock extends BlockCall {
        @Option(names = "--for", required = true, paramLabel = "DURATION", description = "From 1s to 366d.")
        String duration;

        @Override
        void run() throws InterruptedException {
            send("blocks", admin.body().put("duration", duration), "Blocked ");
        }
    }

    @Command(name = "lift", header = "Ends the blocks of address ranges, or that of a key of a rule.")
    static final class LiftBlock extends BlockCall {
        @Override
        void run() throws InterruptedException {
            send("blocks/lift", admin.body(), "Lifted: ");
        }
    }

    /** What add and lift have in common. */
    abstract static class BlockCall extends Subcommand {
        @Parameters(
                paramLabel = "RANGE|KEY",
                description = "Addresses and CIDR ranges; or with --rule, one key as top shows it.")
        List<String> subjects = new ArrayList<>();

        @Option(names = "--rule", paramLabel = "NAME", description = "The rule that the key belongs to.")
        @Nullable
        String rule;

        @Option(
                names = "--file",
                paramLabel = "FILE",
                description = "Ranges, one a line; # starts a comment. They are sent 1,000 at a time.")
        @Nullable
        Path file;

        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Why, for the audit log.")
        String reason;

        @Mixin
        AdminClient admin;

        final void send(String operation, ObjectNode body, String done) throws InterruptedException {
            body.put("reason", reason);
            if (rule != null) {
                if (subjects.size() > 1 || file != null) {
                    throw new Failure(Failure.INVALID, "--rule takes one key, and no --file");
                }
                body.put("rule", rule).put("key", subjects.isEmpty() ? "" : subjects.get(0));
                out().println(done + admin.post(operation, body).path("summary").asText());
                return;
            }
            List<String> ranges = ranges();
            for (int from = 0; from < ranges.size(); from += Governance.MOST_RANGES_AT_ONCE) {
                ArrayNode batch = body.putArray("ranges");
                ranges.stream().skip(from).limit(Governance.MOST_RANGES_AT_ONCE).forEach(batch::add);
                out().println(done + admin.post(operation, body).path("summary").asText());
            }
        }

        /** Checked here, so that a bad line does not leave half a file in force. */
        private List<String> ranges() {
            Stream<String> lines = (file == null ? "" : read(file))
                    .lines()
                    .map(line -> line.replaceFirst("#.*", ""))
                    .filter(line -> !line.isBlank());
            try {
                List<String> ranges = Stream.concat(subjects.stream(), lines)
                        .map(AddressRanges::canonical)
                        .distinct()
                        .toList();
                if (ranges.isEmpty() || ranges.size() > Governance.MOST_BLOCKS) {
                    throw new Failure(
                            Failure.INVALID, "give 1 to " + Governance.MOST_BLOCKS + " ranges, or --rule and a key");
                }
                return ranges;
            } catch (SyntaxException e) {
                throw new Failure(Failure.INVALID, e.getMessage() + (file == null ? ". For a key, add --rule" : ""));
            }
        }
    }
}

package dev.headgate.testbed;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One real redis-server process on a free loopback port. It saves nothing, so it always restarts empty. */
public final class RedisServer implements AutoCloseable {
    /** An ACL user for {@link #command}, so that tests are free to restrict the default one. */
    private static final String ADMIN = "testbed";

    private static final Pattern STARTED = Pattern.compile("Ready to accept connections|\\+monitor master");

    private final Scratch scratch = new Scratch();
    private final int port;
    private final List<String> flags;
    private final List<String> directives;
    private volatile Child process;

    private RedisServer(int port, List<String> flags, List<String> directives) {
        this.port = port;
        this.flags = flags;
        this.directives = directives;
        process = launch();
    }

    /** Starts a server and waits until it listens. Each directive is a line of redis.conf. */
    public static RedisServer start(String... directives) {
        return startOn(Ports.free(), directives);
    }

    static RedisServer startOn(int port, String... directives) {
        var all = new ArrayList<>(
                List.of("save \"\"", "repl-diskless-sync-delay 0", "user " + ADMIN + " on >" + ADMIN + " ~* &* +@all"));
        all.addAll(List.of(directives));
        return new RedisServer(port, List.of(), all);
    }

    /** Starts a read-only replica of whatever listens on the port, be it a master or a proxy in front of one. */
    public static RedisServer replicaOf(int masterPort) {
        return start("replicaof " + Ports.LOOPBACK + " " + masterPort);
    }

    /** Starts a server that admits only the given ACL user, with the given permissions, such as {@code ~* +@all}. */
    public static RedisServer withUser(String user, String password, String permissions) {
        return start("user default off", "user " + user + " on resetchannels \">" + password + "\" " + permissions);
    }

    static RedisServer sentinel(String... directives) {
        return new RedisServer(Ports.free(), List.of("--sentinel"), List.of(directives));
    }

    private Child launch() {
        scratch.clear();
        String config = "bind %s\nport %d\ndir \"%s\"\n%s\n"
                .formatted(Ports.LOOPBACK, port, scratch.directory(), String.join("\n", directives));
        var command = new ArrayList<>(
                List.of("redis-server", scratch.write("redis.conf", config).toString()));
        command.addAll(flags);
        var child = new Child(command, scratch.file("redis.log"));
        Poll.until(
                "redis-server has started",
                () -> !child.isAlive() || STARTED.matcher(child.output()).find());
        if (!child.isAlive()) {
            String output = child.output();
            child.close();
            scratch.close();
            throw new IllegalStateException("redis-server did not start:\n" + output);
        }
        return child;
    }

    public int port() {
        return port;
    }

    public String uri() {
        return "redis://" + Ports.LOOPBACK + ":" + port;
    }

    /** Sends one command and returns the reply as redis-cli prints it: a line for each element, errors included. */
    public String command(String... words) {
        var command = new ArrayList<>(List.of("redis-cli", "-h", Ports.LOOPBACK, "-p", Integer.toString(port)));
        if (flags.isEmpty()) {
            command.addAll(List.of("--user", ADMIN, "--pass", ADMIN, "--no-auth-warning"));
        }
        command.addAll(List.of(words));
        return Child.run(command);
    }

    void migrate(List<String> keys, RedisServer to) {
        var words = new ArrayList<>(
                List.of("MIGRATE", Ports.LOOPBACK, "" + to.port, "", "0", "5000", "AUTH2", ADMIN, ADMIN, "KEYS"));
        words.addAll(keys);
        command(words.toArray(String[]::new));
    }

    /** One field of INFO, such as {@code used_memory}, or "" if there is none. */
    public String info(String field) {
        return command("INFO", "everything")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** Waits until this replica receives its master's writes as they happen. */
    public RedisServer awaitSynced() {
        Poll.until("the replica is in sync", () -> info("master_link_status").equals("up"));
        return this;
    }

    /** Ends the process as a crash would. */
    public void kill() {
        process.close();
    }

    /** Stops the process where it is: connections stay open, and nothing is answered. */
    public void freeze() {
        process.signal("STOP");
    }

    public void thaw() {
        process.signal("CONT");
    }

    /** Kills the process if it still runs, and starts an empty one on the same port. */
    public void restart() {
        kill();
        process = launch();
    }

    @Override
    public void close() {
        kill();
        scratch.close();
    }
}

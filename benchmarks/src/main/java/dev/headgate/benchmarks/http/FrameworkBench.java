package dev.headgate.benchmarks.http;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import java.nio.file.Path;
import java.util.List;

/** Runs one application of {@code benchmarks/apps} in two processes: built without Headgate, and with it. */
public final class FrameworkBench {
    /** Each process has its own code to compile. */
    private static final int WARM_UP_SECONDS = 90;

    private FrameworkBench() {}

    /** Takes {@code spring} or {@code quarkus}, and the folder that holds the two builds. */
    public static void main(String[] args) throws Exception {
        boolean spring = args[0].equals("spring");
        String jar = spring ? "target/spring-1.jar" : "target/quarkus-app/quarkus-run.jar";
        int barePort = Ports.free();
        int limitedPort = Ports.free();
        try (Child bare = launch(Path.of(args[1], "bare"), jar, barePort);
                Child limited = launch(Path.of(args[1], "limited"), jar, limitedPort)) {
            HttpBench.checkRules(url(barePort), url(limitedPort));
            var rounds = new Rounds();
            rounds.add("no rules", true, url(barePort), bare::cpuTime);
            rounds.add("Headgate", true, url(limitedPort), limited::cpuTime);
            rounds.run("Five annotations on " + (spring ? "Spring Boot and Tomcat" : "quarkus-rest"), WARM_UP_SECONDS);
        }
    }

    private static Child launch(Path project, String jar, int port) {
        var process = new Child(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms1g",
                        "-Xmx1g",
                        "-Dport=" + port,
                        "-jar",
                        project.resolve(jar).toString()),
                project.resolve("console.log"));
        Poll.until(project + " starts", () -> process.output().matches("(?is).*started [^\n]*in \\d.*"));
        return process;
    }

    private static String url(int port) {
        return "http://" + Ports.LOOPBACK + ":" + port + "/orders";
    }
}

package dev.headgate;

/** How a web application and the adapters agree on its one limiter. */
public final class Deployment {
    /** The servlet context attribute that holds the limiter. One that the application sets is closed on undeploy. */
    public static final String ATTRIBUTE = "dev.headgate.Headgate";

    /** The context-param that names the configuration file. */
    public static final String CONFIG_PARAMETER = "headgate.config";

    private Deployment() {}
}

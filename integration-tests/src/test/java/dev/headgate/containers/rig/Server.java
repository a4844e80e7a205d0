package dev.headgate.containers.rig;

import java.io.File;

/** A Servlet container on a free loopback port. */
interface Server {
    int start(File directory) throws Exception;

    /** Throws if the application does not start. */
    void deploy(String contextPath, File war) throws Exception;

    void undeploy(String contextPath) throws Exception;

    void stop() throws Exception;
}

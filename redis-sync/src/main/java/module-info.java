/** Shares limits among nodes through Redis. It has no API: core finds it as a service. */
module dev.headgate.redis {
    requires dev.headgate;
    requires java.desktop; // SnakeYAML reads a Redisson file into beans.
    requires java.logging;
    requires java.naming; // Netty asks it for the name servers.
    requires jdk.unsupported;
    // The build bundles these and makes them static: only a client of the application's needs them.
    requires io.netty.common;
    requires io.netty.transport;
    requires org.slf4j;
    requires org.yaml.snakeyaml;
    requires redisson;

    provides dev.headgate.internal.share.Master.Provider with
            dev.headgate.redis.RedisProvider;
}

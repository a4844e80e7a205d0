/** Shares limits among nodes through Redis. It has no API: core finds it as a service. */
module dev.headgate.redis {
    requires dev.headgate;
    requires io.netty.common;
    requires io.netty.transport;
    requires org.yaml.snakeyaml;
    requires redisson;
    // For Redisson, which has no descriptor to ask for them.
    requires io.netty.handler;
    requires io.netty.resolver.dns;
    requires org.slf4j;

    provides dev.headgate.internal.share.Master.Provider with
            dev.headgate.redis.RedisProvider;
}

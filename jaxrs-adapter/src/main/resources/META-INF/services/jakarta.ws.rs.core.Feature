dev.headgate.jaxrs.RateLimitFeature
